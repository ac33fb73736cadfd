// When a render learns its guiding cache, and from which paths. That depends only on the picture's size and
// the samples' numbers, so batch sizes, sample ranges and resuming do not change which paths are traced.
#pragma once

#include <limits>

#include "kernels/camera/lens.h"
#include "kernels/guiding/cache_builder.h"

namespace lucida::kernels {

/// A training iteration is a run of samples, after which the cache is refitted. Sample numbers here include
/// the settings' first_sample. The first few iterations, the pilots, have negative ones: no picture holds
/// those samples, so every render traces them as ones that it has missed.
class Training {
 public:
  static constexpr int kNever = std::numeric_limits<int>::max();

  /// No iteration ends after `sample_limit`.
  void start(const Device& device, const Lens& lens, int sample_limit);
  /// In place of start(), before each frame of a moving picture. Frames are numbered as samples are, and the
  /// iterations go on for good, so that the cache follows the camera and the light.
  void start_frame(const Device& device, const Lens& lens, int frame);
  /// In place of start(), for a picture that is not guided.
  void stop();

  /// Allocates the records of the largest iteration, if any is to come.
  void reserve();

  /// The next iteration's samples are [iteration_start(), iteration_end()). Both are kNever after the last.
  int iteration_start() const { return end_ == kNever ? kNever : static_cast<int>(records_.first_sample); }
  int iteration_end() const { return end_; }
  /// Where that iteration's paths go, for batches whose sample 0 is `first_sample`.
  PathRecords records(u32 first_sample);
  /// Call once they have all been traced.
  GuidingCache finish_iteration();

 private:
  void look_through(const Device& device, const Lens& lens);
  void plan_iteration(int end, u32 most_samples, u32 most_records);
  void plan_after(int sample);

  Device device_;
  u32 pixels_ = 0;
  int sample_limit_ = 0;
  int end_ = kNever;
  int iterations_ = 0;
  /// Of those that are not pilots.
  int iterations_left_ = 0;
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
