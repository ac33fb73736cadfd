// What the denoiser is told of a sample or a pixel besides its radiance.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

/// Describes the first surface that is not a perfect mirror, as seen in those before it. A path that finds
/// none has zeros.
struct alignas(16) Aovs {
  vec3 albedo{0};
  /// To the first surface of any kind.
  float depth = 0;
  vec3 normal{0};
  /// The square of the scattered light's brightness, for its variance.
  float moment = 0;
  /// Light seen directly, which has no noise to remove.
  vec3 emitted{0};
  /// In the film, how many samples the pixel has.
  float samples = 0;

  /// a * this + b * other
  LUCIDA_HD Aovs blend(float a, const Aovs& other, float b) const {
    return {a * albedo + b * other.albedo, a * depth + b * other.depth,     a * normal + b * other.normal,
            a * moment + b * other.moment, a * emitted + b * other.emitted, samples};
  }
};

}  // namespace lucida::kernels
