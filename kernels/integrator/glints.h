// The image of a small lamp in curved glass or metal may fill a thousandth of a pixel, so camera rays would
// find it as a firefly. A shadow ray finds it instead, from any mirror direction that is near enough to the
// lamp: as near as the rays of one pixel are to each other (Kaplanyan and Dachsbacher 2013, with ray cones).
// That blurs the glint by less than a pixel, and by less as samples are added.
#pragma once

#include "kernels/integrator/path_state.h"
#include "kernels/integrator/render_view.h"
#include "kernels/material/bsdf.h"

namespace lucida::kernels {

/// For a site that is no mirror.
struct NoGlints {
  static LUCIDA_HD bool any() { return false; }
  static LUCIDA_HD vec3 light(vec3 /*direction*/, float /*density*/) { return vec3(0); }
  static LUCIDA_HD BfloatPair account_for(ScatterSample& /*next*/) { return {}; }
};

template <bool kLayers>
class Glints {
 public:
  /// Only where photons are traced, and for a path that has met nothing but mirrors. `in` are the BSDF's.
  LUCIDA_HD Glints(const RenderView& view, const PathState& path, const Surface& surface,
                   const Bsdf<kLayers>& bsdf, const BsdfInputs& in)
      : bsdf_(bsdf), in_(in) {
    if (!view.has_photons() || (path.bounce > 0 && !path.optics.has_cone()) || !bsdf.mirrors()) return;
    const float at_lens = view.lens.pixel_width(0);
    const vec2 cone = path.bounce == 0 ? vec2(at_lens, view.lens.pixel_width(1) - at_lens)
                                       : vec2(path.optics.cone.first(), path.optics.cone.second());
    width_ = cone.x + cone.y * distance(surface.position, path.ray.origin);
    // Across the plane of incidence, where a cone spreads least.
    const float turn = width_ * surface.least_curvature(view.scene, -path.ray.direction);
    const float cosine = fabsf(dot(path.ray.direction, in.normal));
    const float eta = in.solid ? in.eta : 1;
    spread_ = {cone.y + 2 * turn * cosine,
               (cone.y + turn * cosine) / eta - turn * safe_sqrt(1 - (1 - sqr(cosine)) / sqr(eta))};
    narrowing_ = 1 / cbrtf(1 + path.age(view.settings) / 256);
  }

  LUCIDA_HD bool any() const { return cap(false) + cap(true) > 0; }

  /// The BSDF times the cosine, weighted for a light that was sampled with that density.
  LUCIDA_HD vec3 light(vec3 direction, float density) const {
    const float height = cap(dot(direction, in_.geometric_normal) < 0);
    if (height == 0) return vec3(0);
    return bsdf_.mirrored_near(direction, height) * (mis_weight(density, pdf(height)) / (2 * kPi * height));
  }

  /// Gives a mirror direction the density that weights it against light(), and returns the ray's cone.
  LUCIDA_HD BfloatPair account_for(ScatterSample& next) const {
    const bool transmits = dot(next.direction, in_.geometric_normal) < 0;
    if (const float height = cap(transmits); height > 0) next.pdf = pdf(height);
    return BfloatPair::of(width_, transmits ? spread_.y : spread_.x);
  }

 private:
  /// More than the cap's own, so that only lamps much smaller than it are blurred.
  static LUCIDA_HD float pdf(float height) { return 8 / (2 * kPi * height); }

  /// The height of the cap of directions that count as one. 0 if it is too small to help.
  LUCIDA_HD float cap(bool transmits) const {
    constexpr float kLeastAngle = 0.002F;
    constexpr float kMostAngle = 0.15F;
    const float angle = glm::min(0.5F * fabsf(transmits ? spread_.y : spread_.x), kMostAngle);
    return angle > kLeastAngle ? narrowing_ * sqr(angle) / 2 : 0;
  }

  const Bsdf<kLayers>& bsdf_;
  const BsdfInputs& in_;
  /// Of the pixel's cone here, and its angle once it is reflected and once it is transmitted.
  float width_ = 0;
  vec2 spread_{0};
  float narrowing_ = 1;
};

}  // namespace lucida::kernels
