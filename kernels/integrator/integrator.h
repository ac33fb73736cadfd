// The path tracing algorithm, a vertex at a time: from a hit to the light emitted there, a shadow ray and the
// next ray. Start at shade_vertex(), at the bottom; wavefront.h traces the rays in between.
#pragma once

#include "kernels/integrator/emission.h"
#include "kernels/integrator/media.h"
#include "kernels/integrator/next_event.h"
#include "kernels/integrator/path_outputs.h"
#include "kernels/integrator/path_scattering.h"
#include "kernels/integrator/scatter_site.h"
#include "kernels/integrator/shadow_catcher.h"

namespace lucida::kernels {

LUCIDA_HD bool may_scatter(const IntegratorSettings& settings, const PathState& path) {
  return path.bounce < settings.max_bounces;
}

/// A scattering event of any kind: next-event estimation, then the next ray, then Russian roulette.
template <Features kFeatures, class Scatterer, class Site>
LUCIDA_HD void scatter(const RenderView& view, PathState& path, const Scatterer& scatterer, const Site& site,
                       const SamplingStrategy& strategy, PathVertex* record, VertexResult& result) {
  const bool lit = view.samples_lights() && scatterer.spreads();
  const bool guided_roulette = strategy.survival_probability > 0;
  const bool roulette = plays_roulette(view.settings, path);
  vec2 u = lit || roulette || guided_roulette ? path.draw(Draw::kLightAndRoulette) : vec2(0);
  if (lit && choose(strategy.shadow_probability, u.x))
    estimate_direct_light<kFeatures>(view, path, scatterer, site, strategy, u.x, record, result.direct);
  if (guided_roulette && u.y >= strategy.survival_probability) return;

  const ScatterSample next = sample_direction(path, scatterer, strategy, record);
  extend_path(path, site, next, strategy);

  const float weight = roulette_weight(path);
  const float survival = guided_roulette ? strategy.survival_probability
                         : roulette      ? glm::min(weight, 1.0F)
                                         : 1;
  result.continues = weight > 0 && u.y < survival;
  path.throughput /= survival;
  if (!is_finite(weight)) {  // the film drops and counts this sample
    result.emitted = vec3(weight);
    result.continues = false;
  }
  if (record != nullptr) record->continues = result.continues ? 1 : 0;
}

template <Features kFeatures>
LUCIDA_HD void shade_surface(const RenderView& view, PathState& path, const InstanceHit& found,
                             const PathOutputs& out, VertexResult& result) {
  constexpr bool kAll = kFeatures == Features::kAll;
  const SceneView& scene = view.scene;
  const Surface surface = path.surface(scene, found);
  const Material& m = scene.materials[surface.material];
  const vec3 wo = -path.ray.direction;
  if (m.unlit) {
    const vec3 color = weighted_emission(view.settings, path, surface.base_color(scene, m), 0, path.bounce);
    result.emitted = note_emission(out.aovs, path, color);
    return;
  }
  if (const vec3 radiance = surface.emission(scene, m, wo); max_component(radiance) > 0)
    result.emitted = note_emission(out.aovs, path, surface_emission(view, path, found, surface, radiance));
  if (!may_scatter(view.settings, path)) return;

  const float ior = kAll ? disperse(path, m) : m.ior;
  const BsdfInputs inputs = bsdf_inputs<kAll>(scene, surface, m, wo, glm::clamp(ior, 1.0F, 100.0F));
  // What a path meets beyond glass is a matter of chance, and would speckle the AOVs.
  if (inputs.transmission > 0 && inputs.metallic < 1)
    offer_aovs(out.aovs, path, inputs.base_color, inputs.normal);
  const Bsdf<kAll> bsdf(inputs, wo, scene.tables, view.settings.multiscatter);
  if (bsdf.spreads())
    offer_aovs(out.aovs, path, inputs.base_color + inputs.f0 * (1 - inputs.metallic), inputs.normal);
  const SamplingStrategy strategy = guided_strategy(view.guiding_cache, view.settings, path, surface.position,
                                                    inputs.geometric_normal, bsdf.proxy(), out.record);
  const bool opaque = inputs.transmission == 0 && inputs.diffuse_transmission == 0;
  const SurfaceSite site{surface, m.solid, path.ray.direction, path.history.inside,
                         opaque ? lit_hemisphere(view, inputs.geometric_normal) : kNone};
  scatter<kFeatures>(view, path, bsdf, site, strategy, out.record, result);
}

/// The ground at `distance` if `grounded`, or else the hit as clay.
template <Features kFeatures>
LUCIDA_HD void shade_matte(const RenderView& view, PathState& path, const InstanceHit& found, bool grounded,
                           float distance, const PathOutputs& out, VertexResult& result) {
  const Ground& ground = view.settings.ground;
  const bool catches_shadows = grounded && ground.mode == Ground::Mode::kShadows;
  Lambertian matte{{0, 1, 0}, catches_shadows ? show_background(view, path, result) : ground.albedo};
  if (!may_scatter(view.settings, path)) return;
  PointSite site{{}, path.history.inside};
  if (grounded) {
    site.point = ground_point(ground, path.ray, distance);
  } else {
    const Surface surface = path.surface(view.scene, found);
    const float side = dot(path.ray.direction, surface.normal) > 0 ? -1 : 1;
    site.point = surface.spawn_point(-path.ray.direction);
    matte = {side * surface.normal, vec3(view.settings.clay)};
  }
  if (kFeatures != Features::kClay) site.hemisphere = lit_hemisphere(view, matte.normal);
  offer_aovs(out.aovs, path, glm::min(matte.albedo, 1.0F), matte.normal);
  scatter<kFeatures>(view, path, matte, site, {}, out.record, result);
  if (catches_shadows) subtract_open_light(view, path, result);
}

/// `found` is what the path's ray hit. If the result continues, the path holds its next ray.
template <Features kFeatures>
LUCIDA_HD void shade_vertex(const RenderView& view, PathState& path, const InstanceHit& found,
                            const PathOutputs& out, VertexResult& result) {
  constexpr bool kAll = kFeatures == Features::kAll;
  const float to_object = found.hit.primitive == kNone ? kInfinity : found.hit.t;
  const float to_ground = kAll ? ground_distance(view.settings.ground, path.ray) : kInfinity;
  const bool grounded = kAll && to_ground < to_object;
  const float distance = grounded ? to_ground : to_object;
  const bool missed = distance == kInfinity;
  if (out.aovs != nullptr && path.bounce == 0) *out.aovs = {.depth = missed ? 0 : distance};

  if constexpr (kAll) {
    if (const MediumEvent event = cross_medium(view, path, distance); event.scattered) {
      if (!may_scatter(view.settings, path)) return;
      offer_aovs(out.aovs, path, vec3(1), -path.ray.direction);
      scatter<kFeatures>(view, path, event.phase, PointSite{event.position, path.history.inside}, {},
                         out.record, result);
      return;
    }
  }
  if (missed) {
    result.alpha = 0;
    if (!sees_through(view.settings, path))
      result.emitted = note_emission(out.aovs, path, environment_emission(view, path, path.bounce));
  } else if (kFeatures == Features::kClay || (kAll && (grounded || view.settings.clay >= 0))) {
    shade_matte<kFeatures>(view, path, found, grounded, distance, out, result);
  } else {
    shade_surface<kFeatures>(view, path, found, out, result);
  }
  if (out.record != nullptr) out.record->emitted = average(result.emitted);
}

}  // namespace lucida::kernels
