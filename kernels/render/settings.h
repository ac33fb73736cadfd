// How a picture is rendered, apart from its scene, camera and environment.
#pragma once

#include "kernels/render/material.h"

namespace lucida {

enum class SamplerKind : u32 { kSobol, kPhilox };

struct RenderSettings {
  u32 seed = 0;
  SamplerKind sampler = SamplerKind::kSobol;
  /// Scattering events a path: 0 shows emitters only, 1 is direct light.
  int max_bounces = 16;
  bool light_sampling = true;
  bool roulette = true;
  /// Gives rough surfaces back the light that scatters more than once between their microfacets.
  bool multiscatter = true;
  /// The most that indirect light may add to a sample at once. Anything finite darkens the picture.
  float clamp = kInfinity;
  /// If not negative, every surface is opaque, flat-shaded and Lambertian with this albedo, and only the
  /// environment emits.
  float clay = -1;
  /// Keeps a Guide for each pixel, which the denoiser needs.
  bool guides = false;
  /// Fills the scene's bounding sphere.
  Medium fog;
};

}  // namespace lucida
