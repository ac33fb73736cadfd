#include "kernels/guiding/training.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace lucida::kernels {
namespace {

/// Fewer paths than this teach too little to pay for the iteration. A pilot may have half as many.
constexpr u32 kLeastRecords = 1U << 15;
/// An iteration has a record for this many of the paths that the picture has by its end.
constexpr u32 kPathsPerRecord = 8;

/// Each pilot is twice the one before.
constexpr int kPilots = 3;
/// After those, each ends this many times later than the one before.
constexpr int kIterations = 4;
constexpr int kGrowth = 4;

/// The smallest cells' width in radians, times the root of the number of records.
constexpr float kCellSpread = 45;

/// How much earlier iterations count in each new one, in a still picture and in a moving one.
constexpr float kStillMemory = 0.85F;
constexpr float kMovingMemory = 0.5F;
/// A moving picture refits its cache this often, once it has done so as often as there are pilots.
constexpr u32 kFramesPerIteration = 24;

}  // namespace

void Training::look_through(const Device& device, const Lens& lens) {
  device_ = device;
  pixels_ = lens.size().x * lens.size().y;
  eye_ = lens.eye();
  view_angle_ = std::min(1.5F * lens.slope(), 1.0F);
}

void Training::start(const Device& device, const Lens& lens, int sample_limit) {
  stop();
  look_through(device, lens);
  sample_limit_ = sample_limit;
  iterations_left_ = kIterations;
  plan_after(pixels_ < 2 * kLeastRecords ? 0 : -kPilots);
}

void Training::start_frame(const Device& device, const Lens& lens, int frame) {
  const u32 before = pixels_;
  look_through(device, lens);
  if (std::exchange(moving_, true) && pixels_ == before) return;
  sample_limit_ = kNever;
  const u32 frames = std::min(ceil_div(PathRecords::kMostRecords, pixels_), kFramesPerIteration);
  plan_iteration(frame + static_cast<int>(frames), frames, PathRecords::kMostRecords);
}

void Training::stop() {
  end_ = kNever;
  iterations_ = 0;
  moving_ = false;
  builder_.forget();
}

void Training::reserve() {
  if (end_ == kNever) return;
  vertices_.reserve(device_, std::size_t{PathRecords::kMostRecords} * PathRecords::kVertices);
  totals_.reserve(device_, PathRecords::kMostRecords);
}

void Training::plan_after(int sample) {
  if (sample < 0) {
    const u32 last = std::min(pixels_ / kPathsPerRecord, PathRecords::kMostRecords);
    plan_iteration(sample + 1, 1, std::max(last >> (-1 - sample), kLeastRecords / 2));
  } else if (iterations_left_-- > 0) {
    const int end =
        sample > 0 ? kGrowth * sample : 2 * static_cast<int>(std::bit_ceil(ceil_div(kLeastRecords, pixels_)));
    const u64 records = u64{pixels_} * end / kPathsPerRecord;
    plan_iteration(end, end / 2, std::clamp<u64>(records, kLeastRecords, PathRecords::kMostRecords));
  } else {
    end_ = kNever;
  }
}

void Training::plan_iteration(int end, u32 most_samples, u32 most_records) {
  end_ = end > sample_limit_ ? kNever : end;
  // Odd, or it would take the same few rows of every tile.
  const u32 stride = ceil_div(pixels_, most_records) | 1U;
  const u32 each = ceil_div(pixels_, stride);
  const u32 samples = std::clamp(most_records / each, 1U, most_samples);
  records_ = {.count = samples * each,
              .stride = stride,
              .first_sample = end - samples,
              .samples = samples,
              .records_per_sample = each};
}

PathRecords Training::records(u32 first_sample) {
  reserve();
  records_.vertices = vertices_.data();
  records_.totals = totals_.data();
  PathRecords renumbered = records_;
  renumbered.first_sample -= first_sample;
  return renumbered;
}

GuidingCache Training::finish_iteration() {
  const float spread = kCellSpread * view_angle_ / std::sqrt(static_cast<float>(records_.count));
  const GuidingCache cache =
      builder_.build(device_, records_, {eye_, spread}, moving_ ? kMovingMemory : kStillMemory);
  ++iterations_;
  if (moving_) {
    const u32 frames = iterations_ < kPilots ? records_.samples : kFramesPerIteration;
    plan_iteration(end_ + static_cast<int>(frames), records_.samples, PathRecords::kMostRecords);
  } else if (end_ < 0 && 2 * builder_.vertices() < records_.count) {
    // A lone object under the sky is quick to render, and has little to teach.
    iterations_left_ = 1;
    plan_after(0);
  } else {
    plan_after(end_);
  }
  if (end_ == kNever && iterations_ > kIterations) {
    // A render that has come this far is long, and under a memory limit its queues can use the room.
    vertices_ = {};
    builder_.free_scratch();
  }
  return cache;
}

}  // namespace lucida::kernels
