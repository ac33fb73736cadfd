// Rough surfaces as distributions of tiny mirrors. Directions are in the local frame and point away from it.
#pragma once

#include "kernels/core/sampling.h"
#include "kernels/material/fresnel.h"

namespace lucida::kernels {

LUCIDA_HD vec3 mirrored(vec3 wo, vec3 normal) { return 2 * dot(wo, normal) * normal - wo; }

/// Past the critical angle the result lies in the facet's plane.
LUCIDA_HD vec3 refracted(vec3 wo, vec3 normal, float eta) {
  const float cosine = dot(wo, normal);
  return (cosine / eta - refracted_cosine(cosine, eta)) * normal - wo / eta;
}

/// The GGX distribution, with Smith's masking taken separately for the two directions.
struct Ggx {
  vec2 alpha;

  static LUCIDA_HD Ggx with_roughness(float roughness, float anisotropy = 0) {
    const float across = sqr(roughness);
    const float along = glm::mix(across, 1.0F, sqr(anisotropy));
    return {{along, glm::max(across, kSmooth)}};
  }

  /// Too narrow to evaluate: a perfect mirror stands in for it.
  LUCIDA_HD bool smooth() const { return alpha.x < kSmooth; }

  LUCIDA_HD float density(vec3 h) const {
    return kInvPi / (alpha.x * alpha.y * sqr(length_squared({vec2(h) / alpha, h.z})));
  }

  LUCIDA_HD float masking(vec3 w) const {
    return 2 * fabsf(w.z) / (fabsf(w.z) + length(vec3(alpha * vec2(w), w.z)));
  }

  /// The density of sample_visible(), over dot(wo, h).
  LUCIDA_HD float visible_density(vec3 wo, vec3 h) const { return density(h) * masking(wo) / wo.z; }

  /// A normal as seen from wo, by the spherical caps of Dupuy and Benyoub 2023.
  LUCIDA_HD vec3 sample_visible(vec3 wo, vec2 u) const {
    const vec3 stretched = normalize(vec3(alpha * vec2(wo), wo.z));
    const vec3 h = stretched + sample_cap(u, 1 + stretched.z);
    return normalize(vec3(alpha * vec2(h), glm::max(h.z, 1e-12F)));
  }

  static constexpr float kSmooth = 1e-3F;
};

/// Calls add(cosine, reflected, transmitted) for `count` facets spread over those that wo sees. The last two
/// are the facet's weight times the share of its reflected or refracted light that leaves at once.
template <class Add>
LUCIDA_HD void integrate_facets(const Ggx& ggx, vec3 wo, float eta, int count, const Add& add) {
  for (int i = 0; i < count; ++i) {
    // Crowded towards the steep facets, where light is lost.
    const vec2 u = lattice_point(i, count);
    const float weight = 2 * u.x / static_cast<float>(count);
    const vec3 h = ggx.sample_visible(wo, {1 - sqr(u.x), u.y});
    const vec3 out = mirrored(wo, h);
    const vec3 in = refracted(wo, h, eta);
    add(glm::clamp(dot(wo, h), 1e-3F, 1.0F), out.z > 0 ? weight * ggx.masking(out) : 0,
        in.z < 0 ? weight * ggx.masking(in) : 0);
  }
}

/// The "Charlie" sheen of Estevez and Kulla 2017 with Ashikhmin's visibility, times the cosine of wi.
LUCIDA_HD float sheen_lobe(float roughness, vec3 wo, vec3 wi) {
  const float sharpness = 1 / glm::max(sqr(roughness), 0.02F);
  const float sine_squared = glm::max(1 - sqr(normalize(wo + wi).z), 1e-12F);
  const float density = (2 + sharpness) * powf(sine_squared, sharpness / 2) * (kInvPi / 2);
  return density * wi.z / (4 * (wo.z + wi.z - wo.z * wi.z));
}

}  // namespace lucida::kernels
