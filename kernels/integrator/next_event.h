// Next-event estimation: samples a light from a scattering event, and makes the shadow ray that decides on
// it.
#pragma once

#include "kernels/geometry/face_filter.h"
#include "kernels/guiding/path_records.h"
#include "kernels/guiding/sampling_strategy.h"
#include "kernels/integrator/emission.h"
#include "kernels/integrator/ground.h"
#include "kernels/integrator/media.h"

namespace lucida::kernels {

/// For a site that is lit only from above `normal`. Nothing but the light tree needs it.
LUCIDA_HD u32 lit_hemisphere(const RenderView& view, vec3 normal) {
  return view.light_probabilities.tree > 0 ? pack_direction(normal) : kNone;
}

/// `choice` is a random number that picks the light. `direct` starts dark, and stays so if the sample is
/// worthless. `caustic_lobe` is the site's, in steradians, if photons go on from it to the path's anchor, and
/// otherwise 0.
template <Features kFeatures, class Scatterer, class Glinting, class Site>
LUCIDA_HD void estimate_direct_light(const RenderView& view, const PathState& path,
                                     const Scatterer& scatterer, const Glinting& glints, const Site& site,
                                     const SamplingStrategy& strategy, float choice, float caustic_lobe,
                                     PathVertex* record, DirectLight& direct) {
  const vec3 from = site.position();
  const LightProbabilities& even = view.light_probabilities;
  const vec3 kinds = strategy.light_kinds({even.environment, even.distant, even.tree});
  const LightSample light = sample_light<kFeatures == Features::kClay>(
      view.scene, view.lights, view.environment, even, kinds, from, site.hemisphere, path.ray.time,
      path.draw(Draw::kLightPoint), choice);
  if (!(max_component(light.weight) > 0)) return;
  if (record != nullptr)
    record->set_light(light.kind, strategy.shadow_probability * (light.kind == 0   ? kinds.x
                                                                 : light.kind == 1 ? kinds.y
                                                                                   : kinds.z));
  const Scattering scattering = scatterer.evaluate(light.direction);
  const bool punctual = light.pdf == kDeltaPdf;
  const vec3 glint =
      punctual ? vec3(0) : glints.light(light.direction, light.pdf * strategy.shadow_probability);
  if (scattering.value == vec3(0) && glint == vec3(0)) return;
  vec3 radiance = path.throughput * scattering.value * light.weight / strategy.shadow_probability;
  // MIS leaves the guided density out: it would cost a pass over the lobes, and gains next to nothing.
  if (!punctual) radiance *= mis_weight(light.pdf * strategy.shadow_probability, scattering.pdf);
  if (glint != vec3(0)) radiance += path.throughput * glint * light.weight / strategy.shadow_probability;
  if (caustic_lobe > 0) radiance *= camera_share(view, path, light, from, caustic_lobe);

  Ray& ray = direct.shadow_ray;
  ray = {site.spawn_point(light.direction), light.distance, light.direction, path.ray.time};
  if (light.distance < kInfinity) {
    // Through the surface, the ray starts elsewhere than the light was sampled from.
    const vec3 span = (from - ray.origin) + light.distance * light.direction;
    ray.direction = normalize(span);
    ray.t_max = length(span) * (1 - 2e-5F);
    radiance *= radiance_scale(view.scene, site.interior(ray.direction).solid);
  }
  if (kFeatures != Features::kClay && ground_distance(view.settings.ground, ray) < ray.t_max) return;
  if constexpr (kFeatures >= Features::kFog) {
    if (light.distance == kInfinity || light.panel)
      direct.open = clamp_indirect(view.settings, radiance, path.bounce + 1);
    radiance *= ray_transmittance(view, ray, site.interior(ray.direction).solid);
  }
  if (!(ray.t_max > 0)) return;
  ray.t_max = shadow_length(ray.t_max, punctual);
  direct.unshadowed = clamp_indirect(view.settings, radiance, path.bounce + 1);
}

}  // namespace lucida::kernels
