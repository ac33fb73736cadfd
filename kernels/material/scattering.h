// What every model of scattering gives the integrator, and the simplest such model.
#pragma once

#include "kernels/core/sampling.h"

namespace lucida::kernels {

/// The scattering function times the cosine, and the density with which that direction is sampled.
struct Scattering {
  vec3 value{0};
  float pdf = 0;
};

/// The pdf of a direction that only one technique can produce, such as a mirror's.
constexpr float kDeltaPdf = -1;
/// Stands for a pdf and a weight that are still to be evaluated.
constexpr float kProposedPdf = -2;

struct ScatterSample {
  vec3 direction{0, 0, 1};
  /// Value over density; zero if the path ends.
  vec3 weight{0};
  float pdf = 0;
};

/// A matte surface, for clay and the ground.
struct Lambertian {
  vec3 normal;
  vec3 albedo;

  static LUCIDA_HD bool spreads() { return true; }

  LUCIDA_HD Scattering evaluate(vec3 wi) const {
    const float pdf = glm::max(dot(wi, normal), 0.0F) * kInvPi;
    return {albedo * pdf, pdf};
  }

  LUCIDA_HD ScatterSample sample(vec2 u) const {
    const vec3 local = sample_cosine_hemisphere(u);
    return {Frame::around(normal).to_world(local), albedo, local.z * kInvPi};
  }
};

}  // namespace lucida::kernels
