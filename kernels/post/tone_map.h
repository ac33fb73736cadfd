// Curves that fit linear Rec. 709 radiance into the range of a display. Each returns linear values.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

/// Khronos PBR Neutral: base colours stay as they are, and only highlights are compressed.
LUCIDA_HD vec3 tone_map_neutral(vec3 c) {
  constexpr float kFresnel = 0.04F;
  constexpr float kKnee = 0.8F - kFresnel;
  constexpr float kDesaturation = 0.15F;
  const float least = glm::min(c.x, glm::min(c.y, c.z));
  c -= least <= 2 * kFresnel ? least - sqr(least) / (4 * kFresnel) : kFresnel;
  const float peak = max_component(c);
  if (peak <= kKnee) return c;
  const float new_peak = 1 - sqr(1 - kKnee) / (peak + 1 - 2 * kKnee);
  const float colour_kept = 1 / (kDesaturation * (peak - new_peak) + 1);
  return glm::mix(vec3(new_peak), c * (new_peak / peak), colour_kept);
}

/// Sobotka's AgX, with Wrensch's (2023) polynomial for its default contrast.
LUCIDA_HD vec3 tone_map_agx(vec3 c) {
  constexpr float kLowestStop = -12.47393F;
  constexpr float kHighestStop = 4.026069F;
  vec3 v = c.x * vec3(0.84247906F, 0.04232824F, 0.04237565F) +
           c.y * vec3(0.07843360F, 0.87846864F, 0.0784336F) +
           c.z * vec3(0.07922375F, 0.07916613F, 0.87914297F);
  for (int i = 0; i < 3; ++i) {
    const float x = clamp01((log2f(glm::max(v[i], 1e-10F)) - kLowestStop) / (kHighestStop - kLowestStop));
    v[i] = (((((15.5F * x - 40.14F) * x + 31.96F) * x - 6.868F) * x + 0.4298F) * x + 0.1191F) * x - 0.00232F;
  }
  v = v.x * vec3(1.19687901F, -0.05289685F, -0.05297164F) +
      v.y * vec3(-0.09802088F, 1.15190313F, -0.09804345F) +
      v.z * vec3(-0.09902974F, -0.09896118F, 1.15107367F);
  for (int i = 0; i < 3; ++i) v[i] = powf(clamp01(v[i]), 2.2F);
  return v;
}

/// Hill's fit of the ACES 1 reference rendering and sRGB output transforms.
LUCIDA_HD vec3 tone_map_aces(vec3 c) {
  vec3 v(dot(c, vec3(0.59719F, 0.35458F, 0.04823F)), dot(c, vec3(0.07600F, 0.90834F, 0.01566F)),
         dot(c, vec3(0.02840F, 0.13383F, 0.83777F)));
  v = (v * (v + 0.0245786F) - 0.000090537F) / (v * (0.983729F * v + 0.4329510F) + 0.238081F);
  return {dot(v, vec3(1.60475F, -0.53108F, -0.07367F)), dot(v, vec3(-0.10208F, 1.10813F, -0.00605F)),
          dot(v, vec3(-0.00327F, -0.07276F, 1.07602F))};
}

}  // namespace lucida::kernels
