// Adaptive sampling: finds the tiles of a picture whose noise is still above a threshold.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/film/film.h"

namespace lucida::kernels {

/// Noise is judged by how far a pixel's mean has moved since the last convergence check. Unlike the samples'
/// variance, that gives stratified samples the credit that they earn. A tile that has stopped never starts
/// again, so all pixels still being sampled have the same number of samples.
class AdaptiveSampling {
 public:
  /// No tile stops with fewer.
  static constexpr u32 kLeastSamples = 32;

  /// The first sample count above `samples` at which check_convergence() is due.
  static u32 next_check(u32 samples);

  void start(const Device& device, ivec2 size, float threshold, bool transparent);
  void check_convergence(View<const vec4> film, u32 samples);

  /// For Batch::tiles.
  const u32* tiles() const { return on_device_.data(); }
  /// In those tiles.
  u32 pixels() const;

  /// Calls visit(view) on each array that a saved render needs, to read it or to fill it.
  template <class Visit>
  void visit_state(const Visit& visit) {
    visit(View<u8>{noisy_.data(), noisy_.size()});
    visit(View<float>{earlier_.data(), picture_pixels()});
  }
  /// Call after the state was filled.
  void list_tiles();

 private:
  u32 picture_pixels() const { return size_.x * size_.y; }

  Device device_;
  ivec2 size_{0};
  float threshold_ = 0;
  bool transparent_ = false;
  /// By tile.
  std::vector<u8> noisy_;
  u32 listed_ = 0;
  Buffer<u32> on_device_;
  /// Each pixel's brightness at the last convergence check.
  Buffer<float> earlier_;
  Buffer<vec2> readings_;
};

}  // namespace lucida::kernels
