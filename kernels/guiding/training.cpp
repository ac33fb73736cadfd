#include "kernels/guiding/training.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace lucida::kernels {
namespace {

/// Fewer paths than this teach too little to pay for the iteration.
constexpr u32 kLeastRecords = 1U << 15;

/// The smallest cells' width in radians, times the root of the number of records.
constexpr float kCellSpread = 90;

/// A moving picture makes its cache anew this often, once it has had two.
constexpr u32 kFramesPerIteration = 24;

}  // namespace

void Training::look_through(const Device& device, const Lens& lens) {
  device_ = device;
  pixels_ = lens.size().x * lens.size().y;
  eye_ = lens.eye();
  view_angle_ = std::min(1.5F * lens.slope(), 1.0F);
}

void Training::start(const Device& device, const Lens& lens, u32 sample_limit) {
  look_through(device, lens);
  sample_limit_ = sample_limit;
  iterations_ = 0;
  moving_ = false;
  const u32 end = 2 * std::bit_ceil(ceil_div(kLeastRecords, pixels_));
  // The first sample is never in an iteration, so a picture of one pays nothing.
  plan_iteration(end, end / 2);
}

void Training::start_frame(const Device& device, const Lens& lens, u32 frame) {
  const u32 before = pixels_;
  look_through(device, lens);
  if (std::exchange(moving_, true) && pixels_ == before) return;
  sample_limit_ = kNone;
  const u32 frames = std::min(ceil_div(PathRecords::kMostRecords, pixels_), kFramesPerIteration);
  plan_iteration(frame + frames, frames);
}

void Training::plan_iteration(u32 end, u32 most_samples) {
  end_ = end > sample_limit_ ? kNone : end;
  // Odd, or it would take the same few rows of every tile.
  const u32 stride = ceil_div(pixels_, PathRecords::kMostRecords) | 1U;
  const u32 each = ceil_div(pixels_, stride);
  const u32 samples = std::clamp(PathRecords::kMostRecords / each, 1U, most_samples);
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
  ++iterations_;
  if (moving_) {
    plan_iteration(end_ + (iterations_ < 2 ? records_.samples : kFramesPerIteration), records_.samples);
  } else if (iterations_ >= 2 && records_.count > PathRecords::kMostRecords / 4) {
    end_ = kNone;
  } else {
    plan_iteration(4 * end_, 2 * end_);
  }
  return cache;
}

}  // namespace lucida::kernels
