// One step of a path: from a hit to the light seen there, a shadow ray and the next ray. Both back ends run
// this; they differ only in how they schedule the steps and trace the rays.
#pragma once

#include "kernels/film/film.h"
#include "kernels/geometry/face_filter.h"
#include "kernels/geometry/shading.h"
#include "kernels/guiding/effort.h"
#include "kernels/guiding/trail.h"
#include "kernels/integrator/ground.h"
#include "kernels/integrator/path.h"
#include "kernels/integrator/render_view.h"
#include "kernels/medium/medium.h"

namespace lucida {

template <Features kFeatures>
class PathStep {
 public:
  /// `bounce` counts the scattering events before this one. `guide` and `trail` are null if the path keeps
  /// none.
  LUCIDA_HD PathStep(const RenderView& view, const Sampler& sampler, int bounce, Path& path, Aovs* guide,
                     TrailStep* trail)
      : view_(view), sampler_(sampler), bounce_(bounce), path_(path), guide_(guide), trail_(trail) {}

  /// Updates the path for its next step.
  LUCIDA_HD StepResult take(const InstanceHit& found) {
    const float to_object = found.hit.primitive == kNone ? kInfinity : found.hit.t;
    const float to_ground = kAll ? ground_distance(view_.settings.ground, path_.ray) : kInfinity;
    const bool grounded = kAll && to_ground < to_object;
    const float distance = grounded ? to_ground : to_object;
    const bool missed = distance == kInfinity;
    if (guide_ != nullptr && bounce_ == 0) *guide_ = {.depth = missed ? 0 : distance};
    if constexpr (kAll) {
      if (scatter_in_medium(distance)) return result_;
    }
    if (missed) {
      result_.alpha = 0;
      if (!sees_through()) add_emission(environment_light(bounce_));
    } else if (kFeatures == Features::kClay || (kAll && (grounded || view_.settings.clay >= 0))) {
      shade_matte(grounded ? on_ground(distance) : on_clay(found));
    } else {
      shade_surface(found);
    }
    if (trail_ != nullptr) trail_->emitted = average(result_.emitted);
    return result_;
  }

 private:
  static constexpr bool kAll = kFeatures == Features::kAll;

  // A site says where rays leave a scattering event, and which solid they are then in.
  struct SurfaceSite {
    const Surface& surface;
    bool solid;
    const PathStep& step;

    LUCIDA_HD vec3 position() const { return surface.departure(-step.path_.ray.direction); }
    LUCIDA_HD vec3 departure(vec3 direction) const { return surface.departure(direction); }
    LUCIDA_HD u32 inside(vec3 direction) const {
      const bool enters = dot(direction, surface.normal) < 0;
      const bool crosses = enters == (dot(step.path_.ray.direction, surface.normal) < 0);
      if (!solid || !crosses) return step.path_.history.inside;
      return enters ? surface.material + 1 : 0;
    }
  };

  /// A point of clay or of the ground, or in a medium: all rays leave from it.
  struct PointSite {
    vec3 point;
    u32 solid;

    LUCIDA_HD vec3 position() const { return point; }
    LUCIDA_HD vec3 departure(vec3 /*direction*/) const { return point; }
    LUCIDA_HD u32 inside(vec3 /*direction*/) const { return solid; }
  };

  struct MattePoint {
    vec3 position;
    Lambertian surface;
  };

  LUCIDA_HD bool sees_through() const { return bounce_ == 0 && view_.settings.transparent; }
  LUCIDA_HD bool last() const { return bounce_ >= view_.settings.max_bounces; }

  LUCIDA_HD bool guiding() const { return guide_ != nullptr && path_.history.guided == 0; }

  LUCIDA_HD void describe(vec3 albedo, vec3 normal) {
    if (!guiding()) return;
    guide_->albedo = path_.throughput * albedo;
    guide_->normal = normal;
    path_.history.guided = 1;
  }

  /// Only indirect light is clamped.
  LUCIDA_HD vec3 clamped(vec3 radiance, int events) const {
    const float peak = max_component(radiance);
    return events > 1 && peak > view_.settings.clamp ? radiance * (view_.settings.clamp / peak) : radiance;
  }

  /// What the path gains from a light that its ray finds after this many scattering events.
  LUCIDA_HD vec3 found_light(vec3 radiance, float light_density, int events) const {
    const float weight =
        path_.history.pdf > 0 && light_density > 0 ? mis_weight(path_.history.pdf, light_density) : 1;
    return clamped(path_.throughput * radiance * weight, events);
  }

  LUCIDA_HD vec3 environment_light(int events) const {
    const EnvironmentTexel seen = view_.environment.lookup(path_.ray.direction);
    return found_light(seen.radiance, view_.light_odds.environment * seen.pdf, events);
  }

  LUCIDA_HD void add_emission(vec3 light) {
    result_.emitted = light;
    if (guiding()) guide_->emitted += light;
  }

  /// Paths carry radiance over the square of the index, so a lamp inside a solid counts for less.
  LUCIDA_HD float lamp_scale(u32 inside) const {
    return inside == 0 ? 1 : 1 / sqr(glm::max(view_.scene.materials[inside - 1].ior, 1.0F));
  }

  LUCIDA_HD const Medium& medium(u32 inside) const {
    return inside == 0 ? view_.settings.fog : view_.scene.materials[inside - 1].medium;
  }

  /// The part of a ray before `limit` that is in the medium: fog ends at the scene's bounding sphere. A ray
  /// that leaves an open solid is taken to end there too.
  LUCIDA_HD vec2 medium_span(const Ray& ray, float limit) const {
    const vec3 to_centre = view_.scene.centre - ray.origin;
    const float closest = dot(to_centre, ray.direction);
    const float half =
        safe_sqrt(sqr(view_.scene.radius) - length_squared(to_centre - closest * ray.direction));
    return glm::clamp(vec2(closest - half, closest + half), 0.0F, limit);
  }

  LUCIDA_HD bool scatter_in_medium(float limit) {
    const Medium& around = medium(path_.history.inside);
    if (around.is_vacuum()) return false;
    const vec2 span = medium_span(path_.ray, limit);
    const Flight flight =
        sample_flight(around, span.y - span.x, path_.throughput, sampler_(Draw::kDistance, bounce_));
    path_.throughput *= flight.weight;
    if (flight.scattered && !last()) {
      const vec3 point = path_.ray.origin + (span.x + flight.distance) * path_.ray.direction;
      describe(vec3(1), -path_.ray.direction);
      scatter(Phase{path_.ray.direction, glm::clamp(around.anisotropy, -0.99F, 0.99F)},
              PointSite{point, path_.history.inside});
    }
    return flight.scattered;
  }

  LUCIDA_HD MattePoint on_clay(const InstanceHit& found) const {
    if (last()) return {};
    const Surface surface(view_.scene, found, path_.ray);
    const float side = dot(path_.ray.direction, surface.normal) > 0 ? -1 : 1;
    return {surface.departure(-path_.ray.direction), {side * surface.normal, vec3(view_.settings.clay)}};
  }

  /// A ground that catches shadows shows the background, plus what a matte ground of that brightness gains or
  /// loses by the scene. So it has no noise where the scene makes no difference.
  LUCIDA_HD MattePoint on_ground(float distance) {
    const Ground& ground = view_.settings.ground;
    vec3 position = path_.ray.origin + distance * path_.ray.direction;
    position.y = ground.height;
    catches_shadows_ = ground.mode == Ground::Mode::kShadows;
    if (!catches_shadows_) return {position, {{0, 1, 0}, ground.albedo}};
    const vec3 background = sees_through() ? vec3(1) : view_.environment.lookup(path_.ray.direction).radiance;
    const vec3 open = open_ground_radiance(view_.lights, view_.environment);
    const vec3 albedo =
        max_component(open) > 0 ? background / glm::max(open, 1e-3F * max_component(open)) : vec3(0);
    result_.emitted = found_light(background, 0, bounce_);
    if (sees_through()) result_.alpha = kShadowAlpha;
    return {position, {{0, 1, 0}, sees_through() ? albedo : glm::min(albedo, 1.0F)}};
  }

  LUCIDA_HD void shade_matte(const MattePoint& point) {
    if (last()) return;
    describe(glm::min(point.surface.albedo, 1.0F), point.surface.normal);
    scatter(point.surface, PointSite{point.position, path_.history.inside});
    if (!kAll || !catches_shadows_) return;
    result_.emitted -= open_light_;
    if (sees_through() && open_light_ == vec3(0))
      result_.unshadowed = vec3(0);  // alpha has no room for lamplight
    if (result_.continues) result_.emitted -= environment_light(bounce_ + 1);
  }

  LUCIDA_HD void shade_surface(const InstanceHit& found) {
    const SceneView& scene = view_.scene;
    const Surface surface(scene, found, path_.ray);
    const Material& m = scene.materials[surface.material];
    const vec3 wo = -path_.ray.direction;
    if (m.unlit) return add_emission(found_light(surface.base_color(scene, m), 0, bounce_));
    if (const vec3 emitted = surface.emission(scene, m, wo); max_component(emitted) > 0) {
      const bool sampled = path_.history.pdf > 0 && view_.light_odds.tree > 0;
      const float density =
          sampled ? light_pdf(scene, view_.lights, view_.light_odds, path_.ray, found, surface) : 0;
      add_emission(found_light(emitted * lamp_scale(path_.history.inside), density, bounce_));
    }
    if (last()) return;

    float ior = m.ior;
    if (kAll && m.dispersion > 0 && m.solid && m.transmission > 0) {
      const float wavelength = sampler_(Draw::kTimeAndWavelength).y;
      ior = dispersed_ior(m, wavelength);
      if (path_.history.dispersed == 0) path_.throughput *= spectrum_color(wavelength);
      path_.history.dispersed = 1;
    }
    const BsdfInputs inputs = bsdf_inputs<kAll>(scene, surface, m, wo, glm::clamp(ior, 1.0F, 100.0F));
    // What a path meets beyond glass is a matter of chance, and would speckle the guides.
    if (inputs.transmission > 0 && inputs.metallic < 1) describe(inputs.base_color, inputs.normal);
    const Bsdf<kAll> bsdf(inputs, wo, scene.tables, view_.settings.multiscatter);
    Effort effort;
    if (bsdf.spreads()) describe(inputs.base_color + inputs.f0 * (1 - inputs.metallic), inputs.normal);
    if (const float breadth = bsdf.breadth(); breadth > kLeastBreadth) {
      const u32 facing = facing_of(inputs.geometric_normal);
      effort = plan(view_.field.find(surface.position, facing), breadth);
      if (trail_ != nullptr) {
        trail_->position = surface.position;
        trail_->facing = facing;
      }
    }
    scatter(bsdf, SurfaceSite{surface, m.solid, *this}, effort);
  }

  template <class Scatterer, class Site>
  LUCIDA_HD void aim_at_light(const Scatterer& scatterer, const Site& site, const Effort& effort,
                              float choice) {
    const vec3 from = site.position();
    const LightSample light = sample_light<kFeatures == Features::kClay>(
        view_.scene, view_.lights, view_.environment, view_.light_odds, from, path_.ray.time,
        sampler_(Draw::kLightPoint, bounce_), choice);
    if (!(max_component(light.weight) > 0)) return;
    const Scattering scattering = scatterer.evaluate(light.direction);
    if (scattering.value == vec3(0)) return;
    const bool punctual = light.pdf == kDeltaPdf;
    vec3 radiance = path_.throughput * scattering.value * light.weight / effort.shadow_ray;
    if (!punctual)
      radiance *= mis_weight(light.pdf * effort.shadow_ray, effort.pdf(light.direction, scattering.pdf));

    Ray& ray = result_.shadow_ray;
    ray = {site.departure(light.direction), light.distance, light.direction, path_.ray.time};
    if (light.distance < kInfinity) {
      // Through the surface, the ray starts elsewhere than the light was sampled from.
      const vec3 span = (from - ray.origin) + light.distance * light.direction;
      ray.direction = normalize(span);
      ray.t_max = length(span) * (1 - 2e-5F);
      radiance *= lamp_scale(site.inside(ray.direction));
    }
    if constexpr (kAll) {
      if (ground_distance(view_.settings.ground, ray) < ray.t_max) return;
      if (light.distance == kInfinity) open_light_ = clamped(radiance, bounce_ + 1);
      const vec2 span = medium_span(ray, ray.t_max);
      radiance *= transmittance(medium(site.inside(ray.direction)), span.y - span.x);
    }
    if (!(ray.t_max > 0)) return;
    ray.t_max = shadow_length(ray.t_max, punctual);
    result_.unshadowed = clamped(radiance, bounce_ + 1);
  }

  /// Looks the surface up in the light field, and decides from that what its two rays are worth.
  LUCIDA_HD Effort plan(const FieldCell* cell, float breadth) {
    Effort effort;
    if (cell == nullptr) return effort;
    effort.cell = cell;
    effort.guided = cell->trust * breadth;
    const float throughput = average(path_.throughput);
    float& expected = path_.history.expected;
    if (expected == 0) {
      expected = throughput * cell->indirect;
    } else if (view_.settings.roulette) {
      effort.gamble(glm::min(throughput / expected, 1e30F));
    }
    return effort;
  }

  template <class Scatterer>
  LUCIDA_HD ScatterSample next_direction(const Scatterer& scatterer, const Effort& effort) {
    vec2 u = sampler_(Draw::kDirection, bounce_);
    if constexpr (!std::is_same_v<Scatterer, Bsdf<kAll>>) {
      return scatterer.sample(u);
    } else {
      const ScatterSample next = effort.guided > 0 && choose(effort.guided, u.x)
                                     ? ScatterSample{effort.cell->sample(u), {}, kProposedPdf}
                                     : scatterer.propose(u, sampler_(Draw::kLobe, bounce_));
      if (next.pdf != kProposedPdf) return {next.direction, next.weight / (1 - effort.guided), next.pdf};
      const Scattering scattering = scatterer.evaluate(next.direction);
      if (!(scattering.pdf > 0)) return {};
      if (trail_ != nullptr) trail_->material_pdf = float_bits(scattering.pdf) >> 16;
      const float pdf = effort.pdf(next.direction, scattering.pdf);
      return {next.direction, scattering.value / pdf, pdf};
    }
  }

  template <class Scatterer, class Site>
  LUCIDA_HD void scatter(const Scatterer& scatterer, const Site& site, const Effort& effort = {}) {
    const bool lit = view_.samples_lights() && scatterer.spreads();
    const bool gambles = view_.settings.roulette && bounce_ >= kRouletteBounce;
    vec2 chance =
        lit || gambles || effort.next_ray > 0 ? sampler_(Draw::kLightAndRoulette, bounce_) : vec2(0);
    if (lit && choose(effort.shadow_ray, chance.x)) aim_at_light(scatterer, site, effort, chance.x);
    if (effort.next_ray > 0 && chance.y >= effort.next_ray) return;

    const ScatterSample next = next_direction(scatterer, effort);
    path_.throughput *= next.weight;
    path_.history.pdf = next.pdf > 0 ? next.pdf / effort.shadow_ray : next.pdf;
    path_.history.inside = site.inside(next.direction);
    path_.ray = {site.departure(next.direction), kInfinity, next.direction, path_.ray.time};
    // A guided path has the less throughput the more light it heads for.
    const float worth = (path_.history.expected > 0 ? 4 : 2) * max_component(path_.throughput);
    const float survival = effort.next_ray > 0 ? effort.next_ray : gambles ? glm::min(worth, 1.0F) : 1;
    result_.continues = worth > 0 && chance.y < survival;
    path_.throughput /= survival;
    if (!is_finite(worth)) {  // the film drops and counts this sample
      result_.emitted = vec3(worth);
      result_.continues = false;
    }
    if (trail_ == nullptr) return;
    trail_->pdf = next.pdf * survival;
    trail_->bin = DirectionBin::of(next.direction).index;
    trail_->continues = result_.continues ? 1 : 0;
  }

  static constexpr int kRouletteBounce = 2;
  /// A glossier surface reflects something else to each viewer, so a cell's mean says little of it.
  static constexpr float kLeastBreadth = 0.25F;

  const RenderView& view_;
  const Sampler& sampler_;
  int bounce_;
  Path& path_;
  Aovs* guide_;
  TrailStep* trail_;
  StepResult result_;
  bool catches_shadows_ = false;
  /// What the shadow ray would bring from the environment or a sun, if there were no scene or fog.
  vec3 open_light_{0};
};

}  // namespace lucida
