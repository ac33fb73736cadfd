// The state of a path between two steps, and what a step hands to its back end.
#pragma once

#include "kernels/core/ray.h"
#include "kernels/material/scattering.h"

namespace lucida {

/// What a path remembers of its last step.
struct alignas(16) PathHistory {
  /// Of the direction it took, over the chance that a light was sampled there too.
  float pdf = kDeltaPdf;
  /// The indirect light that the light field expects its pixel to get; 0 until it has met a cell.
  float expected = 0;
  /// The material of the solid that it is in, plus one; 0 outside.
  u32 inside : 30 = 0;
  /// It has met the surface that its Aovs describes.
  u32 guided : 1 = 0;
  /// It has been narrowed to one wavelength.
  u32 dispersed : 1 = 0;
};

struct Path {
  Ray ray;
  vec3 throughput{1};
  PathHistory history;
};

struct StepResult {
  vec3 emitted{0};
  /// Counts if nothing blocks the shadow ray. Zero if there is no such ray.
  vec3 unshadowed{0};
  Ray shadow_ray;
  bool continues = false;
  /// Of a camera ray.
  float alpha = 1;

  LUCIDA_HD bool casts_shadow() const { return unshadowed != vec3(0); }
};

}  // namespace lucida
