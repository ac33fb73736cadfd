// What one camera ray a pixel finds in a frame of a moving picture, and where that was a frame earlier.
#pragma once

#include "kernels/camera/lens.h"

namespace lucida::kernels {

struct alignas(16) MotionVector {
  /// From where the point is to where it was, in pixels. It leads out of the picture if it was not in view.
  vec2 offset;
  /// Its distance from the camera, now and then; 0 for the background.
  float depth;
  float previous_depth;
};

struct alignas(16) SurfaceSample {
  enum class Kind : u32 {
    /// Shows its albedo times the light that arrives.
    kScattering,
    /// The same, and light of its own: a lamp or the background.
    kEmitting,
    /// Its colour is not in its albedo: a mirror, a shadow catcher, or anything in fog.
    kPlain
  };

  Kind kind;
  /// See pack_direction().
  u32 normal;
  /// The most that its depth changes by from one pixel to the next.
  float slope;
  /// How far its reflection has slid over it since the last frame, in widths of its glossy lobe, times the
  /// share of its light that is glossy.
  float slide;
};

/// A surface's colour is `factor` times its light, plus `emitted`.
struct SurfaceColors {
  vec3 factor;
  vec3 emitted;
};

/// In one Device's memory, rows from top to bottom. The frame's film is upscale() times smaller each way, and
/// the path of each of its pixels starts along one of these rays.
struct GBuffer {
  const MotionVector* motion = nullptr;
  const SurfaceSample* surfaces = nullptr;
  /// Null if upscale() is 1.
  const SurfaceColors* colors = nullptr;
  ivec2 size{0};
  Jitter jitter;

  LUCIDA_HD int upscale() const { return jitter.side; }
  LUCIDA_HD std::size_t index_of_path(ivec2 film_pixel) const {
    const ivec2 p = glm::min(jitter.pixel_in(film_pixel), size - 1);
    return static_cast<std::size_t>(p.y) * size.x + p.x;
  }
};

}  // namespace lucida::kernels
