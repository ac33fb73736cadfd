// How a path goes on from a scattering event: its next direction, guided or not, and Russian roulette.
#pragma once

#include "kernels/geometry/shading.h"
#include "kernels/guiding/path_records.h"
#include "kernels/guiding/sampling_strategy.h"
#include "kernels/integrator/path_state.h"
#include "kernels/integrator/scatter_site.h"
#include "kernels/integrator/settings.h"

namespace lucida::kernels {

/// The material's index for this path. The first solid that disperses it narrows it to one wavelength.
LUCIDA_HD float disperse(PathState& path, const Material& m) {
  if (!(m.dispersion > 0 && m.solid && m.transmission > 0)) return m.ior;
  const float wavelength = path.sampler(Draw::kTimeAndWavelength).y;
  if (path.history.dispersed == 0) path.throughput *= spectrum_color(wavelength);
  path.history.dispersed = 1;
  return dispersed_ior(m, wavelength);
}

/// A surface as a path meets it, from a camera or from a light.
template <bool kAll>
LUCIDA_HD BsdfInputs meet_surface(const SceneView& scene, PathState& path, const Surface& surface,
                                  const Crossing& crossing) {
  const Material& m = scene.materials[surface.material];
  float ior = glm::clamp(kAll ? disperse(path, m) : m.ior, 1.0F, 100.0F);
  if (kAll && crossing.surrounding != 0)
    ior /= glm::clamp(disperse(path, scene.materials[crossing.surrounding - 1]), 1.0F, 100.0F);
  const vec3 wo = -path.ray.direction;
  BsdfInputs in = bsdf_inputs<kAll>(scene, surface, m, wo, ior);
  // Shading normals let rays into a coarse ball that could never leave a round one, which darkens its rim.
  // So once a path has gone round, each total reflection steepens it by as much as the mesh is in doubt.
  constexpr int kTrappedBounces = 6;
  if (path.bounce >= kTrappedBounces && sqr(dot(wo, in.normal)) < 1 - sqr(in.eta))
    in.normal = normalize(in.normal + wo * distance(in.normal, in.geometric_normal));
  return in;
}

/// Takes the path straight through a hidden surface.
LUCIDA_HD void pass_through(PathState& path, const Surface& surface, const Crossing& crossing) {
  path.ray.origin = surface.spawn_point(path.ray.direction);
  path.history.pdf = kDeltaPdf;
  if (path.optics.anchor > 0) path.optics.lobe = 0;
  path.enter(crossing.beyond);
}

/// Looks a surface up in the guiding cache, and decides from that what its two rays are worth. `normal` is on
/// the path's side. `record` may be null, here and below.
LUCIDA_HD SamplingStrategy guided_strategy(const GuidingCache& cache, const IntegratorSettings& settings,
                                           PathState& path, vec3 position, vec3 normal, const BsdfProxy& bsdf,
                                           PathVertex* record) {
  constexpr float kLeastGuidable = 0.1F;
  if (!path.guidable || !(bsdf.guidable() > kLeastGuidable)) return {};
  const u32 facing = facing_of(normal);
  if (record != nullptr) {
    record->position = position;
    record->facing = facing;
    record->set_bsdf(bsdf);
  }
  const GuidingCell* cell = path.ahead != nullptr ? path.ahead->cell : cache.find(position, facing);
  if (cell == nullptr) return {};
  SamplingStrategy strategy = SamplingStrategy::in(*cell, position, bsdf);
  const float throughput = average(path.throughput);
  float& expected = path.history.expected;
  if (expected == 0) expected = throughput * strategy.indirect(bsdf);
  if (settings.roulette && expected > 0)
    strategy.set_roulette(bsdf, glm::min(settings.roulette_scale * throughput / expected, 1e30F));
  return strategy;
}

/// Matte points and media are never guided.
template <class Scatterer>
LUCIDA_HD ScatterSample sample_direction(const PathState& path, const Scatterer& scatterer,
                                         const SamplingStrategy& /*strategy*/, PathVertex* /*record*/) {
  return scatterer.sample(path.draw(Draw::kDirection));
}

/// From the mixture of the BSDF and the guiding cache's lobes. The pdf that it gives is the BSDF's, for MIS.
template <bool kLayers>
LUCIDA_HD ScatterSample sample_direction(const PathState& path, const Bsdf<kLayers>& bsdf,
                                         const SamplingStrategy& strategy, PathVertex* record) {
  vec2 u = path.draw(Draw::kDirection);
  const float guided = strategy.guiding_probability;
  const ScatterSample next =
      guided > 0 && choose(guided, u.x) ? strategy.sample(u) : bsdf.propose(u, path.draw(Draw::kLobe));
  if (next.pdf != kProposedPdf) return {next.direction, next.weight / (1 - guided), next.pdf};
  const Scattering scattering = bsdf.evaluate(next.direction);
  if (!(scattering.pdf > 0)) return {};
  const float pdf = strategy.pdf(next.direction, scattering.pdf);
  if (record != nullptr) {
    record->direction = pack_direction(next.direction);
    record->densities = BfloatPair::of(pdf, scattering.pdf);
  }
  return {next.direction, scattering.value / pdf, scattering.pdf};
}

/// Turns the path into the sampled direction.
template <class Site>
LUCIDA_HD void extend_path(PathState& path, const Site& site, const ScatterSample& next,
                           const SamplingStrategy& strategy) {
  path.throughput *= next.weight;
  path.history.pdf = next.pdf > 0 ? next.pdf / strategy.shadow_probability : next.pdf;
  path.history.hemisphere = site.hemisphere;
  path.enter(site.interior(next.direction));
  path.ray = {site.spawn_point(next.direction), kInfinity, next.direction, path.ray.time};
}

/// Where the guiding cache has no say, roulette goes by throughput, from the third bounce.
LUCIDA_HD bool plays_roulette(const IntegratorSettings& settings, const PathState& path) {
  return settings.roulette && path.bounce >= 2;
}

/// What that roulette goes by. A guided path has the less throughput the more light it heads for.
LUCIDA_HD float roulette_weight(const PathState& path) {
  return (path.history.expected > 0 ? 32 : 2) * max_component(path.throughput);
}

}  // namespace lucida::kernels
