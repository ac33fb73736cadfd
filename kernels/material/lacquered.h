// A matte surface under a glossy coat, for the ground. With no coat it is exactly Lambertian.
#pragma once

#include "kernels/material/microfacet.h"
#include "kernels/material/scattering.h"

namespace lucida::kernels {

class Lacquered {
 public:
  /// `coat` is the share of the light that the coat reflects towards `wo`.
  LUCIDA_HD Lacquered(const Lambertian& base, vec3 wo, float coat, float roughness)
      : base_(base), wo_(wo), coat_(coat), ggx_(Ggx::with_roughness(roughness)) {}

  static LUCIDA_HD bool spreads() { return true; }

  LUCIDA_HD Scattering evaluate(vec3 wi) const {
    const Scattering matte = base_.evaluate(wi);
    if (!(coat_ > 0 && matte.pdf > 0)) return matte;
    const Frame frame = Frame::around(base_.normal);
    const vec3 out = frame.to_local(wo_);
    const vec3 in = frame.to_local(wi);
    const float pdf = ggx_.visible_density(out, normalize(out + in)) / 4;
    return {matte.value + coat_ * pdf * ggx_.masking(in), glm::mix(matte.pdf, pdf, coat_probability())};
  }

  LUCIDA_HD const Lambertian& base() const { return base_; }
  /// sample() takes the coat for these numbers.
  LUCIDA_HD bool picks_coat(vec2 u) const { return coat_ > 0 && u.x < coat_probability(); }

  /// The weight is that of the layer it picks, so that a caller can treat the two apart.
  LUCIDA_HD ScatterSample sample(vec2 u) const {
    if (!(coat_ > 0)) return base_.sample(u);
    const Frame frame = Frame::around(base_.normal);
    const vec3 out = frame.to_local(wo_);
    const float probability = coat_probability();
    const bool coated = choose(probability, u.x);
    const vec3 in = coated ? mirrored(out, ggx_.sample_visible(out, u)) : sample_cosine_hemisphere(u);
    if (!(in.z > 0)) return {};
    const vec3 wi = frame.to_world(in);
    return {wi, coated ? vec3(coat_ * ggx_.masking(in) / probability) : base_.albedo / (1 - probability),
            evaluate(wi).pdf};
  }

 private:
  LUCIDA_HD float coat_probability() const {
    return glm::clamp(coat_ / (coat_ + average(base_.albedo)), 0.25F, 0.9F);
  }

  Lambertian base_;
  vec3 wo_;
  float coat_;
  Ggx ggx_;
};

}  // namespace lucida::kernels
