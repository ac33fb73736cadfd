// The progressive 2D light simulator, with its three ways of splitting a ray at glass.
#pragma once

#include "kernels/lab/light2d/device_scene.h"
#include "kernels/lab/light2d/job.h"
#include "kernels/lab/pinned.h"
#include "kernels/lab/variant.h"

namespace lucida::lab::light2d {

enum class Split {
  /// Follow both the reflected and the refracted ray, with a queue in main memory for each level of the tree.
  kLevels,
  /// The same tree, with each warp's queues in shared memory. On the CPU, each pixel has a small stack.
  kTree,
  /// Follow one of the two, with Fresnel's odds.
  kRandom,
};

struct Settings {
  Sampling sampling;
  /// Reflections and refractions along a path, at most kDeepest.
  int depth = 6;
  Split split = Split::kTree;
  /// The most that the queues of kLevels may take.
  std::size_t queue_bytes = std::size_t{512} << 20;
};

class Tracer {
 public:
  /// The memory that these settings take.
  static double bytes(const Settings& settings);
  explicit Tracer(const Device& device);

  void reset(const Scene& scene, const Settings& settings);
  /// Adds `count` samples to every pixel, and waits for them.
  lab::Launched add_samples(int count);

  View<const vec4> picture() const { return {mean_.data(), pixels_}; }
  int samples() const { return samples_; }
  u64 rays() const { return rays_; }
  std::size_t queue_bytes() const { return queues_.bytes(); }

 private:
  lab::Launched trace_levels(const Job& job);
  lab::Launched trace_in_one_launch(const Job& job);
  /// Waits for the device, and returns how much the kernels have counted since the last call.
  u64 take_count();

  Device device_;
  DeviceScene scene_;
  Settings settings_;
  u32 pixels_ = 0;
  int samples_ = 0;
  u64 rays_ = 0;
  /// Of the samples in progress, and of all.
  Buffer<vec4> sum_, mean_;
  /// Rays in one launch of kLevels.
  u32 batch_ = 0;
  Buffer<Ray> queues_;
  /// Only ever rises, which saves clearing it between launches.
  Buffer<u64> counter_;
  lab::Pinned<u64> counted_;
};

}  // namespace lucida::lab::light2d
