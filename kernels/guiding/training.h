// When a render learns its guiding cache, and from which paths. That depends only on the picture's size and
// the samples' numbers, so batch sizes, sample ranges and resuming do not change which paths are traced.
#pragma once

#include "kernels/camera/lens.h"
#include "kernels/guiding/cache_builder.h"

namespace lucida::kernels {

/// A training iteration is a run of samples that ends at a power of two. The cache is made anew after each,
/// from its records alone. Sample numbers here include the settings' first_sample.
class Training {
 public:
  /// No iteration ends after `sample_limit`.
  void start(const Device& device, const Lens& lens, u32 sample_limit);

  /// In place of start(), before each frame of a moving picture. Frames are numbered as samples are, and the
  /// iterations go on for good, so that the cache follows the camera and the light.
  void start_frame(const Device& device, const Lens& lens, u32 frame);

  /// The next iteration's samples are [iteration_start(), iteration_end()). Both are kNone after the last.
  u32 iteration_start() const { return end_ == kNone ? kNone : records_.first_sample; }
  u32 iteration_end() const { return end_; }
  /// Where that iteration's paths go, for batches whose sample 0 is `first_sample`.
  PathRecords records(u32 first_sample);
  /// Call once they have all been traced.
  GuidingCache finish_iteration();

 private:
  void look_through(const Device& device, const Lens& lens);
  void plan_iteration(u32 end, u32 most_samples);

  Device device_;
  u32 pixels_ = 0;
  u32 sample_limit_ = 0;
  u32 end_ = kNone;
  int iterations_ = 0;
  bool moving_ = false;
  vec3 eye_{0};
  /// In radians, up to 1: a narrow view needs finer cells.
  float view_angle_ = 0;
  PathRecords records_;
  Buffer<PathVertex> vertices_;
  Buffer<float> totals_;
  GuidingCacheBuilder builder_;
};

}  // namespace lucida::kernels
