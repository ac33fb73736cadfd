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

/// A BSDF's rough outline, which is cheap to multiply with the light that path guiding has learnt.
struct BsdfProxy {
  vec3 normal{0, 0, 1};
  vec3 wo{0, 0, 1};
  float albedo = 1;
  /// The shares of its samples in a cosine lobe on either side, and in a GGX reflection. The rest are not
  /// guided.
  float diffuse = 0;
  float translucent = 0;
  float glossy = 0;
  float alpha = 1;

  LUCIDA_HD float guidable() const { return diffuse + translucent + glossy; }
  /// It reflects about the same light to every viewer.
  LUCIDA_HD bool matte() const { return diffuse + translucent + glossy * clamp01(4 * alpha - 0.5F) > 0.25F; }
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
