// How a scattering event spends its rays, given what the light field expects of them.
#pragma once

#include "kernels/guiding/light_field.h"

namespace lucida {

struct Effort {
  const FieldCell* cell = nullptr;
  /// The chance that the cell picks the next direction, rather than the material.
  float guided = 0;
  /// The chances of casting each ray. 0 leaves the next ray's to its throughput.
  float shadow_ray = 1;
  float next_ray = 0;

  /// Russian roulette by expected light (Vorba and Krivanek 2016). `weight` is the path's throughput over the
  /// light that its pixel expects.
  LUCIDA_HD void gamble(float weight) {
    // A ray is certain if it is expected to bring this share of the pixel's light.
    constexpr float kShadowRayShare = 0.2F;
    constexpr float kNextRayShare = 0.4F;
    // A cell's mean can hide a small bright patch.
    constexpr float kLeastChance = 0.3F;
    shadow_ray = glm::clamp(weight * cell->direct / kShadowRayShare, kLeastChance, 1.0F);
    next_ray = glm::clamp(weight * cell->indirect / kNextRayShare, kLeastChance, 1.0F);
  }

  LUCIDA_HD float pdf(vec3 direction, float material_pdf) const {
    return guided > 0 ? glm::mix(material_pdf, cell->pdf(direction), guided) : material_pdf;
  }
};

}  // namespace lucida
