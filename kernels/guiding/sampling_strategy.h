// How a scattering event spends its two rays, given what the guiding cache expects of them.
#pragma once

#include "kernels/guiding/guiding_cache.h"

namespace lucida::kernels {

/// By default: unguided, and both rays are cast.
struct SamplingStrategy {
  const GuidingCell* cell = nullptr;
  /// That the cell picks the next direction, rather than the material.
  float guiding_probability = 0;
  /// Of casting the shadow ray.
  float shadow_probability = 1;
  /// Of casting the next ray. 0 leaves it to the path's throughput.
  float survival_probability = 0;

  /// Russian roulette by expected light (Vorba and Krivanek 2016). `weight` is the path's throughput over the
  /// light that its pixel expects.
  LUCIDA_HD void set_roulette(float weight) {
    // A ray is certain if it is expected to bring this share of the pixel's light.
    constexpr float kShadowRayShare = 0.2F;
    constexpr float kNextRayShare = 0.4F;
    // A cell's mean can hide a small bright patch.
    constexpr float kLeastProbability = 0.3F;
    shadow_probability = glm::clamp(weight * cell->direct / kShadowRayShare, kLeastProbability, 1.0F);
    survival_probability = glm::clamp(weight * cell->indirect / kNextRayShare, kLeastProbability, 1.0F);
  }

  LUCIDA_HD float pdf(vec3 direction, float material_pdf) const {
    return guiding_probability > 0 ? glm::mix(material_pdf, cell->pdf(direction), guiding_probability)
                                   : material_pdf;
  }
};

}  // namespace lucida::kernels
