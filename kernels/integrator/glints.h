// The image of a small lamp in curved glass or metal may fill a thousandth of a pixel, so camera rays would
// find it as a firefly. A shadow ray finds it instead, from any mirror direction that is near enough to the
// lamp: as near as the rays of one pixel are to each other (Kaplanyan and Dachsbacher 2013, with ray cones).
// That blurs the glint by about a pixel, and by less as samples are added.
#pragma once

#include "kernels/geometry/shading.h"
#include "kernels/integrator/path_state.h"
#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

/// For a site that is no mirror, and for pictures without photons, which stay unbiased.
struct NoGlints {
  static LUCIDA_HD bool any() { return false; }
  static LUCIDA_HD vec3 light(vec3 /*direction*/, float /*density*/) { return vec3(0); }
  static LUCIDA_HD BfloatPair account_for(ScatterSample& /*next*/) { return {}; }
};

/// The ellipse of directions that a mirror spreads a pixel's rays over.
struct GlintKernel {
  vec3 axis{0};
  /// Along that and across it. Zero if it is too small to help.
  vec2 radii{0};

  /// From the change of direction to the pixel beside it and to the one above.
  static LUCIDA_HD GlintKernel of(vec3 a, vec3 b, float pixels) {
    constexpr float kLeastRadius = 0.002F;
    constexpr float kMostRadius = 0.6F;
    const vec3 longer = length_squared(a) > length_squared(b) ? a : b;
    const vec2 radii = pixels * vec2(length(longer), length(cross(a, b)) / length(longer));
    if (!(radii.x * radii.y > sqr(kLeastRadius))) return {};
    return {normalize(longer), glm::clamp(radii, kLeastRadius, kMostRadius)};
  }

  LUCIDA_HD float solid_angle() const { return kPi * radii.x * radii.y; }

  /// It fades out, since a pixel that only grazed a hard edge would be a firefly again.
  LUCIDA_HD float density(vec3 offset) const {
    const float along = sqr(dot(offset, axis));
    const float left =
        glm::max(1 - along / sqr(radii.x) - (length_squared(offset) - along) / sqr(radii.y), 0.0F);
    return 4 * left * sqr(left) / solid_angle();
  }
};

template <bool kLayers>
class Glints {
 public:
  /// Only for a path that has met nothing but mirrors. `in` are the BSDF's.
  LUCIDA_HD Glints(const RenderView& view, const PathState& path, const Surface& surface,
                   const Bsdf<kLayers>& bsdf, const BsdfInputs& in)
      : bsdf_(bsdf), in_(in) {
    if ((path.bounce > 0 && !path.optics.has_cone()) || !bsdf.mirrors()) return;
    const float at_lens = view.lens.pixel_width(0);
    const vec2 cone = path.bounce == 0 ? vec2(at_lens, view.lens.pixel_width(1) - at_lens)
                                       : vec2(path.optics.cone.first(), path.optics.cone.second());
    const float width = cone.x + cone.y * distance(surface.position, path.ray.origin);

    const vec3 wo = -path.ray.direction;
    const Frame frame = Frame::around(wo, surface.normal);
    const float slope = dot(wo, surface.normal);
    vec3 reflected[3];
    vec3 transmitted[3];
    for (int i = 0; i < 3; ++i) {
      const vec3 aside = i == 0 ? vec3(0) : i == 1 ? frame.x : frame.y;
      const vec3 step = aside - wo * (dot(aside, surface.normal) / copysignf(fabsf(slope) + 0.02F, slope));
      const vec3 normal =
          copysignf(1, slope) * normal_of(view.scene, surface.nearby(view.scene, width * step));
      const vec3 back = normalize(wo - cone.y * aside);
      reflected[i] = mirrored(back, normal);
      transmitted[i] = in.solid ? refracted(back, normal, in.eta) : -back;
    }
    const float pixels = kPixels * powf(1 + path.age(view.settings) / 256, -1.0F / 6);
    const auto spread = [&](const vec3(&to)[3], GlintKernel& kernel) {
      kernel = GlintKernel::of(to[1] - to[0], to[2] - to[0], pixels);
      const float angle = sqrtf(length(cross(to[1] - to[0], to[2] - to[0])));
      return is_finite(angle) ? BfloatPair::of(width, glm::min(angle, 1.0F)) : BfloatPair{};
    };
    reflected_cone_ = spread(reflected, reflected_);
    if (in.transmission > 0) transmitted_cone_ = spread(transmitted, transmitted_);
  }

  LUCIDA_HD bool any() const { return reflected_.radii.x + transmitted_.radii.x > 0; }

  /// The BSDF times the cosine, weighted for a light that was sampled with that density.
  LUCIDA_HD vec3 light(vec3 direction, float density) const {
    const bool transmits = dot(direction, in_.geometric_normal) < 0;
    const GlintKernel kernel = transmits ? transmitted_ : reflected_;
    if (kernel.radii.x == 0) return vec3(0);
    return bsdf_.mirrored_light(transmits, [&](vec3 mirror) { return kernel.density(direction - mirror); }) *
           mis_weight(density, 1 / kernel.solid_angle());
  }

  /// Gives a mirror direction the density that weights it against light(), and returns the ray's cone.
  LUCIDA_HD BfloatPair account_for(ScatterSample& next) const {
    const bool transmits = dot(next.direction, in_.geometric_normal) < 0;
    const float solid_angle = transmits ? transmitted_.solid_angle() : reflected_.solid_angle();
    if (solid_angle > 0) next.pdf = 1 / solid_angle;
    return transmits ? transmitted_cone_ : reflected_cone_;
  }

 private:
  /// The kernel's radius at first. A wider one lights up ripples that come near to mirroring the lamp.
  static constexpr float kPixels = 1.2F;

  /// That of the layer that mirrors.
  LUCIDA_HD vec3 normal_of(const SceneView& scene, const Surface& surface) const {
    const Material& m = scene.materials[surface.material];
    const vec3 normal = surface.shading_normal(scene);
    const bool base = bsdf_.refracts_sharply();
    const Map slot = base ? kNormalMap : kClearcoatNormalMap;
    if (!m.has_map(slot)) return normal;
    const Frame frame = map_frame<kLayers>(scene, surface, m, slot, tangent_frame(scene, surface, normal));
    return mapped_normal(frame, surface.map(scene, m, slot),
                         base ? m.normal_scale : m.clearcoat_normal_scale);
  }

  const Bsdf<kLayers>& bsdf_;
  const BsdfInputs& in_;
  GlintKernel reflected_;
  GlintKernel transmitted_;
  BfloatPair reflected_cone_{};
  BfloatPair transmitted_cone_{};
};

}  // namespace lucida::kernels
