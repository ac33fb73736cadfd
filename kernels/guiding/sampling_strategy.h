// How a scattering event spends its two rays, given what the guiding cache expects of them.
#pragma once

#include "kernels/guiding/guiding_cache.h"

namespace lucida::kernels {

/// By default: unguided, and both rays are cast.
struct SamplingStrategy {
  const GuidingCell* cell = nullptr;
  vec3 position{0};
  GuidedMixture mixture;
  /// That the cell's lobes pick the next direction, rather than the material.
  float guiding_probability = 0;
  /// Of casting the shadow ray.
  float shadow_probability = 1;
  /// Of casting the next ray. 0 leaves it to the path's throughput.
  float survival_probability = 0;

  static LUCIDA_HD SamplingStrategy in(const GuidingCell& cell, vec3 position, const BsdfProxy& bsdf) {
    // The material always picks some rays, which bounds the harm of light that the lobes have missed.
    constexpr float kMostGuided = 0.6F;
    SamplingStrategy strategy{&cell, position, GuidedMixture::of(cell, position, bsdf)};
    const float share = strategy.mixture.by_lobes / strategy.mixture.total();
    if (share > 0) strategy.guiding_probability = glm::min(share, kMostGuided) * bsdf.guidable();
    return strategy;
  }

  /// The light that the next ray is expected to bring, for a throughput of 1.
  LUCIDA_HD float indirect(const BsdfProxy& bsdf) const {
    return bsdf.albedo * cell->indirect * mixture.total();
  }

  /// Russian roulette by expected light (Vorba and Krivanek 2016). `weight` is the path's throughput over the
  /// light that its pixel expects.
  LUCIDA_HD void set_roulette(const BsdfProxy& bsdf, float weight) {
    // A ray is certain if it is expected to bring this share of the pixel's light.
    constexpr float kShadowRayShare = 0.15F;
    constexpr float kNextRayShare = 0.32F;
    // A cell's mean can hide a small bright patch.
    constexpr float kLeastProbability = 0.3F;
    const auto probability = [](float share) { return fminf(fmaxf(share, kLeastProbability), 1.0F); };
    survival_probability = probability(weight * indirect(bsdf) / kNextRayShare);
    // A highlight is far from the cell's mean.
    if (bsdf.matte()) shadow_probability = probability(weight * bsdf.albedo * cell->direct / kShadowRayShare);
  }

  /// The probability of sampling each kind of light, from what it is with no cell.
  LUCIDA_HD vec3 light_kinds(vec3 even) const {
    if (cell == nullptr || max_component(even) == 1) return even;
    const vec3 weights = even * vec3(cell->environment_weight, cell->distant_weight, cell->tree_weight);
    return weights / (weights.x + weights.y + weights.z);
  }

  LUCIDA_HD ScatterSample sample(vec2 u) const { return mixture.sample(*cell, position, u); }

  LUCIDA_HD float pdf(vec3 direction, float material_pdf) const {
    return guiding_probability > 0
               ? glm::mix(material_pdf, mixture.pdf(*cell, position, direction), guiding_probability)
               : material_pdf;
  }
};

}  // namespace lucida::kernels
