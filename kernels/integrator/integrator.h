// The path tracing algorithm, a vertex at a time: from a hit to the light emitted there, a shadow ray and the
// next ray. Start at shade_vertex(), at the bottom; wavefront.h traces the rays in between.
#pragma once

#include "kernels/integrator/emission.h"
#include "kernels/integrator/glints.h"
#include "kernels/integrator/light_hits.h"
#include "kernels/integrator/media.h"
#include "kernels/integrator/next_event.h"
#include "kernels/integrator/path_outputs.h"
#include "kernels/integrator/path_scattering.h"
#include "kernels/integrator/scatter_site.h"
#include "kernels/integrator/shadow_catcher.h"
#include "kernels/integrator/soft_exit.h"
#include "kernels/material/lacquered.h"

namespace lucida::kernels {

LUCIDA_HD bool may_scatter(const IntegratorSettings& settings, const PathState& path) {
  return path.bounce < settings.max_bounces;
}

/// Photons are too coarse for a coat's reflections, which are left to camera paths.
LUCIDA_HD const Lambertian& photon_receiver(const Lacquered& lacquered) { return lacquered.base(); }
template <class Receiving>
LUCIDA_HD const Receiving& photon_receiver(const Receiving& receiver) {
  return receiver;  // NOLINT(bugprone-return-const-ref-from-parameter): used at once
}

/// A scattering event of any kind: photons, next-event estimation, the next ray, and Russian roulette. The
/// first two see the scatterer as `receiver`.
template <Features kFeatures, bool kPhotons, class Scatterer, class Receiving, class Glinting, class Site>
LUCIDA_HD void scatter(const RenderView& view, PathState& path, const Scatterer& scatterer,
                       const Receiving& receiver, const Glinting& glints, const Site& site,
                       const SamplingStrategy& strategy, PathVertex* record, VertexResult& result) {
  const Lobe lobe = site.lobe;
  const bool relays = kPhotons && lobe.mirror_like() && path.optics.anchor > 0;
  float anchor = 0;
  if (kPhotons && !relays && lobe.steradians > 0 && receiver.spreads()) {
    result.emitted += clamp_indirect(
        view.settings, path.throughput * gather_photons(view, path, photon_receiver(receiver), site), 2);
    anchor = gathering_etendue(view.photons.grid, site.position(), site.normal, lobe);
  }

  const bool lit = view.samples_lights() && (receiver.spreads() || glints.any());
  const bool guided_roulette = strategy.survival_probability > 0;
  const bool roulette = plays_roulette(view.settings, path);
  vec2 u = lit || roulette || guided_roulette ? path.draw(Draw::kLightAndRoulette) : vec2(0);
  if (lit && choose(strategy.shadow_probability, u.x))
    estimate_direct_light<kFeatures>(view, path, receiver, glints, site, strategy, u.x,
                                     relays ? lobe.steradians : 0, record, result.direct);
  if (guided_roulette && u.y >= strategy.survival_probability) return;

  ScatterSample next = sample_direction(path, scatterer, strategy, record);
  if constexpr (std::is_same_v<Receiving, SoftExit>) receiver.account_for(next);
  const bool mirrored = next.pdf == kDeltaPdf;
  if (!mirrored && !relays) path.optics.anchor = anchor;
  if (path.optics.anchor > 0) {
    path.optics.lobe = mirrored ? 0 : relays ? lobe.steradians : -1;
  } else {
    path.optics.cone = mirrored ? glints.account_for(next) : BfloatPair{};
  }
  extend_path(path, site, next, strategy);
  if (!mirrored) path.history.diffused = 0;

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

template <Features kFeatures, bool kPhotons>
LUCIDA_HD void shade_surface(const RenderView& view, PathState& path, const InstanceHit& found,
                             const PathOutputs& out, VertexResult& result) {
  constexpr bool kAll = kFeatures == Features::kAll;
  const SceneView& scene = view.scene;
  const Surface surface = path.surface(scene, found);
  const Material& m = scene.materials[surface.material];
  const vec3 wo = -path.ray.direction;
  const float side = dot(wo, surface.normal) < 0 ? -1 : 1;
  const Crossing crossing = Crossing::of<kAll>(scene.materials, path.interior(), surface.material, side > 0);
  if (crossing.hidden) {
    pass_through(path, surface, crossing);
    result.continues = may_scatter(view.settings, path);
    if (out.record != nullptr) out.record->continues = result.continues ? 1 : 0;
    return;
  }
  if (m.unlit) {
    const vec3 color = weighted_emission(view.settings, path, surface.base_color(scene, m), 0, path.bounce);
    result.emitted = note_emission(out.aovs, path, color);
    return;
  }
  if (const vec3 radiance = surface.emission(scene, m, wo); max_component(radiance) > 0)
    result.emitted = note_emission(out.aovs, path, surface_emission(view, path, found, surface, radiance));
  if (!may_scatter(view.settings, path)) return;

  // Before dispersion gives it one wavelength's colour, which a denoiser would keep as texture.
  const vec3 tint = path.throughput;
  const BsdfInputs inputs = meet_surface<kAll>(scene, path, surface, crossing);
  // What a path meets beyond glass is a matter of chance, and would speckle the AOVs.
  if (inputs.transmission > 0 && inputs.metallic < 1)
    offer_aovs(out.aovs, path, tint * inputs.base_color, inputs.normal);
  const Bsdf<kAll> bsdf(inputs, wo, scene.tables, view.settings.multiscatter);
  if (bsdf.spreads())
    offer_aovs(out.aovs, path, tint * (inputs.base_color + inputs.f0 * (1 - inputs.metallic)), inputs.normal);
  const SamplingStrategy strategy = guided_strategy(view.guiding_cache, view.settings, path, surface.position,
                                                    side * surface.normal, bsdf.proxy(), out.record);
  const SurfaceSite site{scene,
                         surface,
                         side * surface.normal,
                         path.interior(),
                         crossing.beyond,
                         inputs.opaque(),
                         Lobe::of(inputs),
                         inputs.opaque() ? lit_hemisphere(view, inputs.geometric_normal) : kNone};
  const auto glints = [&] {
    if constexpr (kPhotons) {
      return Glints<kAll>(view, path, surface, bsdf, inputs);
    } else {
      return NoGlints{};
    }
  }();
  if constexpr (kAll) {
    const bool soft =
        path.history.diffused != 0 && m.solid && inputs.transmission > 0 && bsdf.refracts_sharply();
    const SoftExit receiver{bsdf, inputs, wo, soft ? SoftExit::exponent_for(path.age(view.settings)) : 0};
    scatter<kFeatures, kPhotons>(view, path, bsdf, receiver, glints, site, strategy, out.record, result);
  } else {
    scatter<kFeatures, kPhotons>(view, path, bsdf, bsdf, glints, site, strategy, out.record, result);
  }
}

/// Where the ground has faded, the path sees the background. Returns the share that has not.
LUCIDA_HD float fade_ground(const RenderView& view, const PathState& path, vec3 p, const PathOutputs& out,
                            VertexResult& result) {
  const float coverage = ground_coverage(view.settings.ground, p);
  if (coverage == 1 || view.settings.ground.mode == Ground::Mode::kShadows) return coverage;
  if (path.bounce == 0) result.alpha = coverage;
  if (!sees_through(view.settings, path)) {
    const vec3 background = view.environment.lookup(path.ray.direction, path.bounce == 0).radiance;
    result.emitted = note_emission(
        out.aovs, path, weighted_emission(view.settings, path, (1 - coverage) * background, 0, path.bounce));
  }
  return coverage;
}

/// The ground at `distance` if `grounded`, or else the hit as clay.
template <Features kFeatures, bool kPhotons>
LUCIDA_HD void shade_matte(const RenderView& view, PathState& path, const InstanceHit& found, bool grounded,
                           float distance, const PathOutputs& out, VertexResult& result) {
  const Ground& ground = view.settings.ground;
  const bool catches_shadows = grounded && ground.mode == Ground::Mode::kShadows;
  const vec3 wo = -path.ray.direction;
  PointSite site{{}, {}, path.interior()};
  Lambertian matte{};
  float coat = 0;
  if (grounded) {
    const GroundPoint point = ground_point(ground, path.ray, distance);
    site.point = point.position;
    site.normal = point.normal;
    const float coverage = fade_ground(view, path, site.point, out, result);
    if (ground.mode == Ground::Mode::kGlossy)
      coat = glm::mix(ground.reflectance, 1.0F, sqr(sqr(1 - wo.y)) * (1 - wo.y));
    const vec3 albedo = catches_shadows ? show_background(view, path, site.point, result) : ground.albedo;
    matte = {site.normal, albedo * (coverage * (1 - coat))};
    coat *= coverage;
  } else {
    const Surface surface = path.surface(view.scene, found);
    const float side = dot(wo, surface.normal) < 0 ? -1 : 1;
    site.point = surface.spawn_point(wo);
    site.normal = side * surface.normal;
    matte = {site.normal, vec3(view.settings.clay)};
    if (kFeatures != Features::kClay && view.settings.smooth_clay) {
      site.point += surface.bulge(view.scene, site.normal);
      matte.normal = side * surface.shading_normal(view.scene);
    }
  }
  if (!may_scatter(view.settings, path)) return;
  offer_aovs(out.aovs, path, path.throughput * glm::min(matte.albedo + coat, 1.0F), matte.normal);
  if constexpr (kFeatures == Features::kClay) {
    scatter<kFeatures, kPhotons>(view, path, matte, matte, NoGlints{}, site, {}, out.record, result);
  } else {
    site.hemisphere = lit_hemisphere(view, matte.normal);
    const Lacquered lacquered(matte, wo, coat, ground.roughness);
    scatter<kFeatures, kPhotons>(view, path, lacquered, lacquered, NoGlints{}, site, {}, out.record, result);
    if (kPhotons && coat > 0 && lacquered.picks_coat(path.draw(Draw::kDirection)))
      path.optics = {.other_solids = path.optics.other_solids};
    if (catches_shadows) subtract_open_light(view, path, result);
  }
}

/// `found` is what the path's ray hit. If the result continues, the path holds its next ray.
template <Features kFeatures, bool kPhotons>
LUCIDA_HD void shade_vertex(const RenderView& view, PathState& path, const InstanceHit& found,
                            const PathOutputs& out, VertexResult& result) {
  constexpr bool kAll = kFeatures == Features::kAll;
  constexpr bool kMedia = kFeatures >= Features::kFog;
  // That compiles out all that would read them.
  if constexpr (!kPhotons) path.optics = {.other_solids = kAll ? path.optics.other_solids : 0};
  const float to_object = found.hit.primitive == kNone ? kInfinity : found.hit.t;
  const float to_ground = kAll ? ground_distance(view.settings.ground, path.ray) : kInfinity;
  const bool grounded = kAll && to_ground < to_object;
  const SeenPanel panel = kAll && path.bounce == 0 ? seen_panel(view.lights, path.ray) : SeenPanel{};
  const bool at_panel = kAll && panel.distance < glm::min(to_ground, to_object);
  const float distance = at_panel ? panel.distance : grounded ? to_ground : to_object;
  const bool missed = distance == kInfinity;
  if (out.aovs != nullptr && path.bounce == 0) *out.aovs = {.depth = missed ? 0 : distance};
  const vec3 glow =
      kAll && view.lights.has_sized() && !sees_through(view.settings, path)
          ? note_emission(out.aovs, path, analytic_emission(view, path, distance, path.bounce, true))
          : vec3(0);

  if constexpr (kMedia) {
    if (const MediumEvent event = cross_medium(view, path, distance); event.scattered) {
      result.emitted = glow;
      if (!may_scatter(view.settings, path)) return;
      offer_aovs(out.aovs, path, path.throughput, -path.ray.direction);
      const bool dense = kAll && view.settings.caustics != Caustics::kOff &&
                         is_dense(view, path.history.inside, event.position);
      const PointSite site{event.position, vec3(0), path.interior(), dense ? Lobe{0} : Lobe::of_medium()};
      scatter<kFeatures, kPhotons>(view, path, event.phase, event.phase, NoGlints{}, site, {}, out.record,
                                   result);
      path.history.diffused = dense ? 1 : 0;
      if (out.record != nullptr) out.record->emitted = average(result.emitted);
      return;
    }
  }
  if (missed) {
    // What a medium has absorbed of the background.
    result.alpha =
        kMedia ? 1 - average(path.throughput) * radiance_scale(view.scene, view.camera_interior.solid) : 0;
    if (!sees_through(view.settings, path))
      result.emitted = note_emission(out.aovs, path, environment_emission(view, path, path.bounce));
  } else if (at_panel) {
    result.emitted = note_emission(out.aovs, path, path.throughput * panel.radiance);
  } else if (kFeatures == Features::kClay || (kAll && (grounded || view.settings.clay >= 0))) {
    shade_matte<kFeatures, kPhotons>(view, path, found, grounded, distance, out, result);
  } else {
    shade_surface<kFeatures, kPhotons>(view, path, found, out, result);
  }
  if constexpr (kAll) result.emitted += glow;
  if (out.record != nullptr) out.record->emitted = average(result.emitted);
}

}  // namespace lucida::kernels
