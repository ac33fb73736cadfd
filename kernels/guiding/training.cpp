#include "kernels/guiding/training.h"

#include <algorithm>
#include <bit>

namespace lucida::kernels {
namespace {

/// Fewer paths than this teach too little to pay for the iteration.
constexpr u32 kLeastRecords = 1U << 15;

/// The smallest cells' width in radians, times the root of the number of records.
constexpr float kCellSpread = 90;

}  // namespace

void Training::start(const Device& device, const Lens& lens, u32 sample_limit) {
  device_ = device;
  pixels_ = lens.size().x * lens.size().y;
  sample_limit_ = sample_limit;
  eye_ = lens.eye();
  view_angle_ = std::min(1.5F * lens.slope(), 1.0F);
  iterations_ = 0;
  plan_iteration(2 * std::bit_ceil(ceil_div(kLeastRecords, pixels_)));
}

void Training::plan_iteration(u32 end) {
  end_ = end > sample_limit_ ? kNone : end;
  // Odd, or it would take the same few rows of every tile.
  const u32 stride = ceil_div(pixels_, PathRecords::kMostRecords) | 1U;
  const u32 each = ceil_div(pixels_, stride);
  // The first sample is never in an iteration, so previews pay nothing.
  const u32 samples = std::clamp(PathRecords::kMostRecords / each, 1U, end / 2);
  records_ = {.count = samples * each,
              .stride = stride,
              .first_sample = end - samples,
              .samples = samples,
              .records_per_sample = each};
}

PathRecords Training::records(u32 first_sample) {
  vertices_.reserve(device_, std::size_t{records_.count} * PathRecords::kVertices);
  totals_.reserve(device_, records_.count);
  records_.vertices = vertices_.data();
  records_.totals = totals_.data();
  PathRecords renumbered = records_;
  renumbered.first_sample -= first_sample;
  return renumbered;
}

GuidingCache Training::finish_iteration() {
  const float spread = kCellSpread * view_angle_ / std::sqrt(static_cast<float>(records_.count));
  const GuidingCache cache = builder_.build(device_, records_, {.eye = eye_, .spread = spread});
  // The second iteration's paths are guided, so they see more of what matters. A third pays only if it is
  // larger.
  if (++iterations_ >= 2 && records_.count > PathRecords::kMostRecords / 4) {
    end_ = kNone;
  } else {
    plan_iteration(4 * end_);
  }
  return cache;
}

}  // namespace lucida::kernels
