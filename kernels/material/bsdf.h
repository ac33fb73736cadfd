// The layered material at one point: clearcoat over sheen over a mix of metal and dielectric, where the
// dielectric covers a diffuse or a transmitting base. Each layer passes down what it does not return.
#pragma once

#include "kernels/material/albedo_tables.h"
#include "kernels/material/microfacet.h"
#include "kernels/material/scattering.h"

namespace lucida::kernels {

/// A Material with its textures applied. Normals are unit vectors on the viewer's side.
struct BsdfInputs {
  /// It parts reflection from transmission.
  vec3 geometric_normal{0, 0, 1};
  vec3 normal{0, 0, 1};
  vec3 base_color{1};
  float metallic = 0;
  float roughness = 1;
  /// The dielectric's reflectance head-on and at grazing angles.
  vec3 f0{0};
  float f90 = 0;
  /// The index behind the surface over the one in front.
  float eta = 1.5F;
  float transmission = 0;
  bool solid = false;

  // Read only by Bsdf<true>.
  float anisotropy = 0;
  vec3 anisotropy_direction{1, 0, 0};
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  vec3 clearcoat_normal{0, 0, 1};
  vec3 sheen_color{0};
  float sheen_roughness = 0;
  float iridescence = 0;
  float iridescence_ior = 1.3F;
  float iridescence_thickness = 400;
  float diffuse_transmission = 0;
  vec3 diffuse_transmission_color{1};

  LUCIDA_HD bool opaque() const { return transmission == 0 && diffuse_transmission == 0; }
};

/// Tilts a shading normal until a mirror would reflect `wo` above the real surface, which avoids black rims.
LUCIDA_HD vec3 visible_normal(vec3 normal, vec3 geometric, vec3 wo) {
  const vec3 reflection = mirrored(wo, normal);
  const float lift = glm::min(0.5F * dot(wo, geometric), 0.01F) - dot(reflection, geometric);
  if (lift <= 0 && dot(wo, normal) > 0) return normal;
  return unit_or(wo + unit_or(reflection + glm::max(lift, 0.0F) * geometric, geometric), geometric);
}

/// kLayers compiles in anisotropy, clearcoat, sheen, iridescence and diffuse transmission.
///
/// Refraction keeps radiance over the square of the index, so that a window modelled as one plane is no
/// darker or brighter than it should be.
///
/// A shading normal can send light to the wrong side of the real surface. Such directions are mirrored back
/// in the surface, so bumps and coarse meshes neither leak light nor darken.
template <bool kLayers>
class Bsdf {
 public:
  /// `wo` points to the viewer. Without `multiscatter`, rough facets scatter once and lose the rest.
  LUCIDA_HD Bsdf(const BsdfInputs& inputs, vec3 wo, const AlbedoTables& tables, bool multiscatter)
      : in_(inputs) {
    const vec3 normal = visible_normal(in_.normal, in_.geometric_normal, wo);
    frame_ = anisotropic() ? Frame::around(normal, in_.anisotropy_direction) : Frame::around(normal);
    wo_ = above(frame_.to_local(wo));
    float remaining = 1;
    if constexpr (kLayers) remaining = add_top_layers(wo, tables);
    add_base(remaining, tables, multiscatter);
    albedo_ = coat_probability_ + facet_probability_ + diffuse_probability_ + translucent_probability_;
    const float scale = albedo_ > 0 ? 1 / albedo_ : 0;
    coat_probability_ *= scale;
    facet_probability_ *= scale;
    diffuse_probability_ *= scale;
    translucent_probability_ *= scale;
  }

  /// False if only mirror directions scatter, so that sampling a light cannot help.
  LUCIDA_HD bool spreads() const {
    return diffuse_probability_ + translucent_probability_ > 0 ||
           (facet_probability_ > 0 && !ggx_.smooth()) || (coat_probability_ > 0 && !coat_ggx().smooth());
  }

  LUCIDA_HD bool refracts_sharply() const { return ggx_.smooth(); }

  /// True if some light goes in a mirror direction.
  LUCIDA_HD bool mirrors() const {
    return (facet_probability_ > 0 && ggx_.smooth()) || (coat_probability_ > 0 && coat_ggx().smooth());
  }

  /// The light that goes in the mirror directions on that side, each times kernel(direction).
  template <class Kernel>
  LUCIDA_HD vec3 mirrored_light(bool transmits, const Kernel& kernel) const {
    const vec3 up(0, 0, 1);
    vec3 sum(0);
    if (kLayers && !transmits && coat_probability_ > 0 && coat_ggx().smooth())
      sum += kernel(coat_frame_.to_world(mirrored(coat_wo_, up))) * coat_reflectance(coat_wo_.z);
    if (facet_probability_ == 0 || !ggx_.smooth()) return sum;
    const float weight = kernel(frame_.to_world(!transmits  ? mirrored(wo_, up)
                                                : in_.solid ? refracted(wo_, up, in_.eta)
                                                            : -wo_));
    if (weight == 0) return sum;
    const Facet facet = facet_at(wo_.z);
    return sum + weight * (transmits ? facet.transmitted : facet.reflected);
  }

  LUCIDA_HD BsdfProxy proxy() const {
    // Narrower than this, a highlight is as good as a mirror.
    constexpr float kLeastAlpha = 0.02F;
    const float clear = facet_probability_ * in_.transmission * (1 - in_.metallic);
    return {.normal = frame_.z,
            .wo = frame_.to_world(wo_),
            .albedo = albedo_,
            .diffuse = diffuse_probability_,
            .translucent = translucent_probability_ + clear * clamp01(4 * ggx_.alpha.y - 0.5F),
            .glossy = ggx_.alpha.y > kLeastAlpha ? facet_probability_ - clear : 0,
            .alpha = glm::max(ggx_.alpha.x, kLeastAlpha)};
  }

  LUCIDA_HD Scattering evaluate(vec3 wi) const {
    Scattering sum;
    const float height = dot(wi, in_.geometric_normal);
#pragma unroll 1
    for (int image = 0; image < 2; ++image) {
      const vec3 local = frame_.to_local(wi);
      if (height > 0 && local.z > 0) add_reflection(local, sum);
      if (height < 0 && local.z < 0) add_transmission(local, sum);
      if (kLayers && height > 0 && coat_probability_ > 0) add_coat(coat_frame_.to_local(wi), sum);
      wi -= 2 * height * in_.geometric_normal;
    }
    return sum;
  }

  /// Leaves the weight of any but a mirror direction to the caller and evaluate(), with kProposedPdf.
  LUCIDA_HD ScatterSample propose(vec2 u, vec2 choice) const {
    ScatterSample result{.pdf = kProposedPdf};
    bool transmits = false;
    vec3 local;
    if (kLayers && choice.x < coat_probability_) {
      const bool smooth = coat_ggx().smooth();
      local = mirrored(coat_wo_, smooth ? vec3(0, 0, 1) : coat_ggx().sample_visible(coat_wo_, u));
      result.direction = coat_frame_.to_world(local);
      if (smooth)
        result = {result.direction, vec3(coat_reflectance(coat_wo_.z) / coat_probability_), kDeltaPdf};
    } else if (choice.x < coat_probability_ + facet_probability_) {
      const vec3 h = ggx_.smooth() ? vec3(0, 0, 1) : ggx_.sample_visible(wo_, u);
      const Facet facet = facet_at(dot(wo_, h));
      transmits = choice.y >= facet.reflect_probability;
      local = transmits && in_.solid ? refracted(wo_, h, in_.eta) : mirrored(wo_, h);
      if (transmits && !in_.solid) local.z = -local.z;
      result.direction = frame_.to_world(local);
      if (ggx_.smooth()) {
        const vec3 weight = transmits ? facet.transmitted / (1 - facet.reflect_probability)
                                      : facet.reflected / facet.reflect_probability;
        result = {result.direction, weight / facet_probability_, kDeltaPdf};
      }
    } else {
      transmits = kLayers && choice.x >= 1 - translucent_probability_;
      local = sample_cosine_hemisphere(u);
      if (transmits) local.z = -local.z;
      result.direction = frame_.to_world(local);
    }
    if (!(transmits ? local.z < 0 : local.z > 0)) return {};

    const float height = dot(result.direction, in_.geometric_normal);
    if ((height < 0) != transmits) result.direction -= 2 * height * in_.geometric_normal;
    result.direction = normalize(result.direction);
    return result;
  }

 private:
  /// What one microfacet does with the light that reaches it.
  struct Facet {
    vec3 reflected;
    vec3 transmitted;
    float reflect_probability;
  };

  /// Shares of the light that the rough interface returns in one scattering event.
  struct Returned {
    float mirror;
    float reflected;
    float transmitted;
  };

  static LUCIDA_HD vec3 above(vec3 w) { return {w.x, w.y, glm::max(w.z, 1e-6F)}; }
  LUCIDA_HD bool anisotropic() const { return kLayers && in_.anisotropy > 0; }
  LUCIDA_HD bool iridescent() const { return kLayers && in_.iridescence > 0; }
  LUCIDA_HD Ggx coat_ggx() const { return Ggx::with_roughness(in_.clearcoat_roughness); }
  LUCIDA_HD float coat_reflectance(float cosine) const {
    return in_.clearcoat * fresnel_dielectric(cosine, kCoatIor);
  }

  /// Returns the share of light that passes them.
  LUCIDA_HD float add_top_layers(vec3 wo, const AlbedoTables& tables) {
    if (in_.clearcoat > 0) {
      coat_frame_ = Frame::around(visible_normal(in_.clearcoat_normal, in_.geometric_normal, wo));
      coat_wo_ = above(coat_frame_.to_local(wo));
      coat_probability_ = coat_ggx().smooth()
                              ? coat_reflectance(coat_wo_.z)
                              : in_.clearcoat * tables.facets(coat_wo_.z, in_.clearcoat_roughness, kCoatIor)
                                                    .reflectance(normal_reflectance(kCoatIor), 1);
    }
    float remaining = 1 - coat_probability_;
    if (max_component(in_.sheen_color) > 0) {
      const float albedo = tables.sheen(wo_.z, in_.sheen_roughness);
      sheen_ = in_.sheen_color * (remaining / glm::max(albedo, 1.0F));
      diffuse_probability_ = max_component(sheen_) * albedo;
      remaining -= diffuse_probability_;
      diffuse_probability_ = glm::max(diffuse_probability_, 0.05F * max_component(sheen_));
    }
    return glm::max(remaining, 0.0F);
  }

  LUCIDA_HD void add_base(float remaining, const AlbedoTables& tables, bool multiscatter) {
    ggx_ = Ggx::with_roughness(in_.roughness, kLayers ? in_.anisotropy : 0);
    const float dielectric = remaining * (1 - in_.metallic);
    const float opaque = dielectric * (1 - in_.transmission);
    float uncovered = 1;
    if (in_.metallic > 0 || in_.f90 > 0 || in_.transmission > 0 || iridescent()) {
      // Scaling the single-scattering lobe makes up for multiple scattering (Turquin 2019).
      const Returned once = returned_once(tables);
      const float lost = multiscatter ? 1 / once.mirror - 1 : 0;
      // From within a solid its opaque share is matte, or total internal reflection would trap its light.
      const float opaque_gain = in_.eta < 1 ? 0 : 1 + lost * max_component(in_.f0);
      const float clear_gain = !in_.solid     ? 1 + lost
                               : multiscatter ? 1 / glm::max(once.reflected + once.transmitted, 0.05F)
                                              : 1;
      const float clear = dielectric * in_.transmission * clear_gain;
      metal_weight_ = remaining * in_.metallic * (1.0F + lost * in_.base_color);
      dielectric_weight_ = opaque * opaque_gain + clear;
      transmit_weight_ = in_.base_color * clear;
      uncovered = clamp01(1 - once.reflected * opaque_gain);
      // Highlights are worth more samples than their energy says.
      facet_probability_ = remaining * in_.metallic * max_component(fresnel_schlick(in_.base_color, wo_.z)) +
                           opaque * glm::min(2 * once.reflected + 0.01F, 1.0F) +
                           dielectric * in_.transmission;
      if (in_.metallic > 0) facet_probability_ = glm::max(facet_probability_, 0.01F * remaining);
    }
    const float through = kLayers ? in_.diffuse_transmission : 0;
    diffuse_ = in_.base_color * (opaque * uncovered * (1 - through));
    diffuse_probability_ += max_component(diffuse_);
    if constexpr (kLayers) {
      translucent_ = in_.diffuse_transmission_color * (opaque * uncovered * through);
      translucent_probability_ = max_component(translucent_);
    }
  }

  LUCIDA_HD Returned returned_once(const AlbedoTables& tables) const {
    if (ggx_.smooth()) {
      const float reflected = max_component(dielectric_reflectance(wo_.z));
      return {1, reflected, 1 - reflected};
    }
    if (anisotropic() || iridescent()) {  // too many dimensions for a table
      Returned sum{0, 0, 0};
      integrate_facets(ggx_, wo_, in_.eta, 55, [&](float cosine, float reflected, float transmitted) {
        const float f = max_component(dielectric_reflectance(cosine));
        sum = {sum.mirror + reflected, sum.reflected + reflected * f,
               sum.transmitted + transmitted * (1 - f)};
      });
      return sum;
    }
    const FacetAlbedo albedo = tables.facets(wo_.z, in_.roughness, in_.eta);
    const float f0 = max_component(in_.f0);
    return {albedo.reflected, albedo.reflectance(f0, in_.f90), albedo.transmittance(f0, in_.f90)};
  }

  LUCIDA_HD vec3 with_film(vec3 bare, vec3 f0, float cosine) const {
    if (!iridescent()) return bare;
    return mix(bare, fresnel_thin_film(cosine, in_.iridescence_ior, in_.iridescence_thickness, f0),
               in_.iridescence);
  }

  LUCIDA_HD vec3 dielectric_reflectance(float cosine) const {
    const float rise = fresnel_rise(cosine, in_.eta);
    if (rise >= 1 && in_.eta < 1) return vec3(1);  // total internal reflection
    return with_film(glm::max(mix(in_.f0, vec3(in_.f90), rise), 0.0F), in_.f0, cosine);
  }

  LUCIDA_HD Facet facet_at(float cosine) const {
    const vec3 dielectric = dielectric_reflectance(cosine);
    Facet facet{dielectric_weight_ * dielectric, transmit_weight_ * (1 - max_component(dielectric)), 1};
    if (in_.metallic > 0) {
      facet.reflected +=
          metal_weight_ * with_film(fresnel_schlick(in_.base_color, cosine), in_.base_color, cosine);
    }
    const float through = max_component(facet.transmitted);
    if (through > 0) facet.reflect_probability = 1 - through / (max_component(facet.reflected) + through);
    return facet;
  }

  /// `density` is that of wi among all the directions in which visible facets would send wo this way.
  LUCIDA_HD void add_facets(vec3 wi, vec3 h, float density, bool transmits, Scattering& sum) const {
    const Facet facet = facet_at(dot(wo_, h));
    sum.value += (transmits ? facet.transmitted : facet.reflected) * (density * ggx_.masking(wi));
    sum.pdf += facet_probability_ * density *
               (transmits ? 1 - facet.reflect_probability : facet.reflect_probability);
  }

  LUCIDA_HD void add_reflection(vec3 wi, Scattering& sum) const {
    sum.value += diffuse_ * (wi.z * kInvPi);
    sum.pdf += diffuse_probability_ * wi.z * kInvPi;
    if (kLayers && max_component(sheen_) > 0) sum.value += sheen_ * sheen_lobe(in_.sheen_roughness, wo_, wi);
    if (facet_probability_ == 0 || ggx_.smooth()) return;
    const vec3 h = normalize(wo_ + wi);
    add_facets(wi, h, ggx_.visible_density(wo_, h) / 4, false, sum);
  }

  LUCIDA_HD void add_transmission(vec3 wi, Scattering& sum) const {
    if constexpr (kLayers) {
      sum.value -= translucent_ * (wi.z * kInvPi);
      sum.pdf -= translucent_probability_ * wi.z * kInvPi;
    }
    if (in_.transmission == 0 || facet_probability_ == 0 || ggx_.smooth()) return;
    // A solid refracts (Walter and others 2007); a thin sheet passes the mirror image of its reflection.
    const vec3 sum_of_directions = wo_ + (in_.solid ? in_.eta * wi : vec3(wi.x, wi.y, -wi.z));
    const vec3 h = normalize(sum_of_directions) * copysignf(1, sum_of_directions.z);
    if (!(dot(wo_, h) > 0) || (in_.solid && dot(wi, h) >= 0)) return;
    const float jacobian =
        in_.solid ? -dot(wo_, h) * dot(wi, h) * sqr(in_.eta) / length_squared(sum_of_directions) : 0.25F;
    add_facets(wi, h, ggx_.visible_density(wo_, h) * jacobian, true, sum);
  }

  LUCIDA_HD void add_coat(vec3 wi, Scattering& sum) const {
    const Ggx ggx = coat_ggx();
    if (wi.z <= 0 || ggx.smooth()) return;
    const vec3 h = normalize(coat_wo_ + wi);
    const float density = ggx.visible_density(coat_wo_, h) / 4;
    sum.value += coat_reflectance(dot(coat_wo_, h)) * density * ggx.masking(wi);
    sum.pdf += coat_probability_ * density;
  }

  BsdfInputs in_;
  Frame frame_;
  vec3 wo_;
  Ggx ggx_;
  Frame coat_frame_{};
  vec3 coat_wo_{0};

  // Each lobe's weight, with the layers above it and the multiple-scattering gain in it.
  vec3 diffuse_{0};
  vec3 translucent_{0};
  vec3 sheen_{0};
  vec3 metal_weight_{0};
  vec3 transmit_weight_{0};
  float dielectric_weight_ = 0;

  // The probability of sampling each lobe. The sheen shares the diffuse lobe's.
  float coat_probability_ = 0;
  float facet_probability_ = 0;
  float diffuse_probability_ = 0;
  float translucent_probability_ = 0;
  /// What those summed to before they were normalised: about the share of light that it returns.
  float albedo_ = 0;
};

}  // namespace lucida::kernels
