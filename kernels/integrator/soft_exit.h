// How a path that has scattered in wax or milk finds a small lamp through the polished surface. No photon map
// is fine enough for such a medium, and no shadow ray gets through, so the path's direction is blurred where
// it leaves (Kaplanyan and Dachsbacher 2013). The blur loses no light, and narrows as samples are added.
#pragma once

#include "kernels/integrator/path_state.h"
#include "kernels/integrator/render_view.h"
#include "kernels/material/bsdf.h"

namespace lucida::kernels {

/// In the picture, light goes only a short way between two scatterings there.
LUCIDA_HD bool is_dense(const RenderView& view, u32 solid, vec3 p) {
  constexpr float kShareOfPicture = 0.1F;
  return solid != 0 && max_component(view.scene.materials[solid - 1].medium.scattering) * kShareOfPicture *
                               view.lens.slope() * length(p - view.lens.eye()) >
                           1;
}

/// A BSDF as lights and photons meet it.
struct SoftExit {
  const Bsdf<true>& bsdf;
  const BsdfInputs& in;
  vec3 wo;
  /// Of the blur's cosine; 0 for none.
  float exponent = 0;

  static LUCIDA_HD float exponent_for(float age) { return 8 * cbrtf(1 + age / 16); }

  LUCIDA_HD bool spreads() const { return exponent > 0 || bsdf.spreads(); }
  /// Stands for the density of every direction through the surface, so that MIS leaves large lights to the
  /// true refraction.
  LUCIDA_HD float pdf() const { return (exponent + 2) * (kInvPi / 2) * sqr(eta()); }

  /// Gives that density to a ray that has been refracted.
  LUCIDA_HD void account_for(ScatterSample& next) const {
    if (exponent > 0 && dot(next.direction, in.geometric_normal) < 0)
      next.pdf = pdf() + glm::max(next.pdf, 0.0F);
  }

  LUCIDA_HD Scattering evaluate(vec3 wi) const {
    Scattering sum = bsdf.evaluate(wi);
    const float outside = -dot(wi, in.normal);
    if (exponent == 0 || outside <= 0 || dot(wi, in.geometric_normal) >= 0) return sum;
    const vec3 inside = refracted(wi, -in.normal, 1 / eta());
    const float passed = 1 - glm::mix(max_component(in.f0), in.f90, fresnel_rise(outside, 1 / eta()));
    // Paths arrive by their cosine. The blur's mean of that stays above 0 at the horizon.
    const float arriving = glm::max(dot(inside, in.normal), 0.4F / sqrtf(exponent));
    const float blur = powf(glm::max(dot(wo, inside), 1e-6F), exponent) * pdf();
    sum.value += in.base_color * (in.transmission * (1 - in.metallic) * passed * outside * blur / arriving);
    sum.pdf += pdf();
    return sum;
  }

 private:
  LUCIDA_HD float eta() const { return in.solid ? in.eta : 1; }
};

}  // namespace lucida::kernels
