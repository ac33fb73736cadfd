#include "kernels/guiding/training.h"

#include <algorithm>
#include <bit>

namespace lucida {
namespace {

/// Fewer paths than this teach too little to pay for the lesson.
constexpr u32 kLeastTrails = 1U << 15;

/// The smallest cells' width in radians, times the root of the number of trails.
constexpr float kCellSpread = 90;

}  // namespace

void Training::start(const Device& device, const Lens& lens, u32 sample_limit) {
  device_ = device;
  pixels_ = lens.size().x * lens.size().y;
  sample_limit_ = sample_limit;
  eye_ = lens.eye();
  view_angle_ = std::min(1.5F * lens.slope(), 1.0F);
  lessons_ = 0;
  plan_lesson(2 * std::bit_ceil(ceil_div(kLeastTrails, pixels_)));
}

void Training::plan_lesson(u32 end) {
  end_ = end > sample_limit_ ? kNone : end;
  // Odd, or it would take the same few rows of every tile.
  const u32 stride = ceil_div(pixels_, Trails::kMostTrails) | 1U;
  const u32 each = ceil_div(pixels_, stride);
  // The first sample is never in a lesson, so previews pay nothing.
  const u32 samples = std::clamp(Trails::kMostTrails / each, 1U, end / 2);
  trails_ = {.count = samples * each,
             .stride = stride,
             .first_sample = end - samples,
             .samples = samples,
             .trails_a_sample = each};
}

Trails Training::trails(u32 first_sample) {
  steps_.reserve(device_, std::size_t{trails_.count} * Trails::kSteps);
  totals_.reserve(device_, trails_.count);
  trails_.steps = steps_.data();
  trails_.totals = totals_.data();
  Trails renumbered = trails_;
  renumbered.first_sample -= first_sample;
  return renumbered;
}

LightField Training::finish_lesson() {
  const float spread = kCellSpread * view_angle_ / std::sqrt(static_cast<float>(trails_.count));
  const LightField field = builder_.build(device_, trails_, {.eye = eye_, .spread = spread});
  // The second lesson's paths are guided, so they see more of what matters. A third pays only if it is
  // larger.
  if (++lessons_ >= 2 && trails_.count > Trails::kMostTrails / 4) {
    end_ = kNone;
  } else {
    plan_lesson(4 * end_);
  }
  return field;
}

}  // namespace lucida
