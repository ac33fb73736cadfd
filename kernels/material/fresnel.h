// How much light an interface reflects, bare or under a thin film.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

constexpr float kCoatIor = 1.5F;

/// The cosine of the refracted ray, or 0 past the critical angle. eta is the far side's index over the
/// near's.
LUCIDA_HD float refracted_cosine(float cosine, float eta) {
  return safe_sqrt(1 - (1 - sqr(cosine)) / sqr(eta));
}

LUCIDA_HD float normal_reflectance(float eta) { return sqr((eta - 1) / (eta + 1)); }

LUCIDA_HD float fresnel_dielectric(float cosine, float eta) {
  const float inside = refracted_cosine(cosine, eta);
  if (inside == 0) return 1;
  return 0.5F * (sqr((cosine - eta * inside) / (cosine + eta * inside)) +
                 sqr((eta * cosine - inside) / (eta * cosine + inside)));
}

LUCIDA_HD float schlick_rise(float cosine) {
  const float m = clamp01(1 - cosine);
  return sqr(sqr(m)) * m;
}

/// How far the exact curve has risen from its value head-on to 1. Materials may move both of its ends.
///
/// No real dielectric has an index far above 4. A huge one makes the specular colour the reflectance head-on,
/// and stands for Schlick's curve: the exact one would dip to black. AlbedoTables end at 6.2.
LUCIDA_HD float fresnel_rise(float cosine, float eta) {
  const float f0 = normal_reflectance(eta);
  const float exact = (fresnel_dielectric(cosine, eta) - f0) / (1 - f0);
  if (eta <= 4.1F) return exact;
  return eta >= 6.2F ? schlick_rise(cosine) : glm::mix(exact, schlick_rise(cosine), (eta - 4.1F) / 2.1F);
}

LUCIDA_HD vec3 fresnel_schlick(vec3 f0, float cosine) { return f0 + (1.0F - f0) * schlick_rise(cosine); }

/// The colour of a wave cos(2 pi path / wavelength + shift) over the spectrum, for a path in nanometres. The
/// Gaussian fit of the CIE curves in the Fourier domain is that of Belcour and Barla 2017.
LUCIDA_HD vec3 interference_color(float path, vec3 shift) {
  const float phase = 2 * kPi * path * 1e-3F;  // micrometres
  const auto band = [phase](float weight, float centre, float variance, float offset) {
    return weight * cosf(centre * phase + offset) * expf(-variance * sqr(phase));
  };
  const float x = band(0.8466F, 1.6810F, 4.3278e-3F, shift.x) + band(0.1538F, 2.2399F, 4.5282e-3F, shift.x);
  const float y = band(1.0002F, 1.7953F, 9.3046e-3F, shift.y);
  const float z = band(1.0011F, 2.2084F, 6.6121e-3F, shift.z);
  // XYZ to Rec. 709, with each row scaled so that a flat spectrum is white.
  return {2.6897F * x - 1.2759F * y - 0.4138F * z, -1.0221F * x + 1.9783F * y + 0.0438F * z,
          0.0612F * x - 0.2245F * y + 1.1633F * z};
}

/// The reflectance of a film in air over a base with head-on reflectance `f0`: the first terms of Airy's sum.
LUCIDA_HD vec3 fresnel_thin_film(float cosine, float film_ior, float thickness, vec3 f0) {
  const float inside = refracted_cosine(cosine, film_ior);
  const float top = glm::min(fresnel_dielectric(cosine, film_ior), 0.9999F);
  vec3 bottom;
  vec3 shift;
  for (int c = 0; c < 3; ++c) {
    const float root = sqrtf(glm::clamp(f0[c], 0.0F, 0.9999F));
    const float base_ior = (1 + root) / (1 - root);
    bottom[c] = normal_reflectance(base_ior / film_ior);
    shift[c] = base_ior < film_ior ? 0 : kPi;
  }
  bottom = fresnel_schlick(bottom, inside);
  const vec3 round_trip = glm::sqrt(top * bottom);
  const vec3 through = sqr(1 - top) * bottom / (1.0F - top * bottom);
  const float path = 2 * film_ior * thickness * inside;
  vec3 sum = top + through;
  vec3 amplitude = through - (1 - top);
  for (int order = 1; order <= 3; ++order) {
    amplitude *= round_trip;
    const auto m = static_cast<float>(order);
    sum += 2.0F * amplitude * interference_color(m * path, m * shift);
  }
  return glm::clamp(sum, 0.0F, 1.0F);
}

}  // namespace lucida::kernels
