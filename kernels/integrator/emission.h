// The light that a path's own ray finds, weighted against next-event estimation and photons by multiple
// importance sampling.
#pragma once

#include "kernels/integrator/media.h"
#include "kernels/integrator/merging.h"

namespace lucida::kernels {

/// `events` counts the scattering between the light and the camera: only indirect light is clamped.
LUCIDA_HD vec3 clamp_indirect(const IntegratorSettings& settings, vec3 radiance, int events) {
  const float peak = max_component(radiance);
  return events > 1 && peak > settings.clamp ? radiance * (settings.clamp / peak) : radiance;
}

/// `light_density` is that with which next-event estimation gives the same ray; 0 if it never does.
LUCIDA_HD vec3 weighted_emission(const IntegratorSettings& settings, const PathState& path, vec3 radiance,
                                 float light_density, int events) {
  const float weight =
      path.history.pdf > 0 && light_density > 0 ? mis_weight(path.history.pdf, light_density) : 1;
  return clamp_indirect(settings, path.throughput * radiance * weight, events);
}

LUCIDA_HD vec3 environment_emission(const RenderView& view, const PathState& path, int events) {
  EnvironmentTexel seen = view.environment.lookup(path.ray.direction, events == 0);
  if (path.optics.caustic() && seen.pdf > 0)
    seen.radiance *= camera_share(view, path, {.direction = path.ray.direction, .size = 1 / seen.pdf},
                                  path.ray.origin, path.optics.lobe);
  return weighted_emission(view.settings, path, seen.radiance,
                           view.light_probabilities.environment * seen.pdf, events);
}

/// Of the suns' discs, if the path's ray is endless, and of the panels that it crosses within `distance`.
/// With `in_medium`, the path's medium dims them.
LUCIDA_HD vec3 analytic_emission(const RenderView& view, const PathState& path, float distance, int events,
                                 bool in_medium) {
  const LightsView& lights = view.lights;
  const LightProbabilities& probabilities = view.light_probabilities;
  Ray ray = path.ray;
  vec3 sum(0);
#pragma unroll 1
  for (u32 i = events == 0 ? lights.panels : 0; i < lights.panels + lights.sun_discs; ++i) {
    LightSample light;
    float probability = 0;
    if (i < lights.panels) {
      const float t = lights.local[i].panel_distance(ray);
      if (!(t < distance)) continue;
      light = panel_sample(lights.local[i], ray.direction, t);
      light.weight *= radiance_scale(view.scene, path.history.inside);
      light.kind = 2;
      light.index = static_cast<u32>(lights.emitters.size) + i;
      if (path.history.pdf > 0)
        probability = probabilities.tree *
                      lights.tree.probability(Receiver::at(ray.origin, path.history.hemisphere), light.index);
    } else {
      const u32 index = i - lights.panels;
      const AnalyticLight& sun = lights.distant[index];
      if (distance < kInfinity || !sun.sun_covers(ray.direction) || (events == 0 && !sun.seen_by_camera))
        continue;
      light = {ray.direction, kInfinity, sun.intensity, 1 / sun.size, 1, index, sun.size};
      probability = probabilities.distant / static_cast<float>(lights.distant.size);
    }
    vec3 radiance = light.weight * light.pdf;
    ray.t_max = light.distance;
    if (in_medium) radiance *= ray_transmittance(view, ray, path.history.inside);
    if (path.optics.caustic()) radiance *= camera_share(view, path, light, ray.origin, path.optics.lobe);
    sum += weighted_emission(view.settings, path, radiance, probability * light.pdf, events);
  }
  return sum;
}

/// `radiance` is what leaves the surface towards the path.
LUCIDA_HD vec3 surface_emission(const RenderView& view, const PathState& path, const InstanceHit& found,
                                const Surface& surface, vec3 radiance) {
  const bool sampled = path.history.pdf > 0 && view.light_probabilities.tree > 0;
  const float density = sampled ? light_pdf(view.scene, view.lights, view.light_probabilities, path.ray,
                                            path.history.hemisphere, found, surface)
                                : 0;
  const u32 index = path.optics.caustic()
                        ? find_emitter(view.lights.emitters, {found.hit.primitive, found.instance})
                        : kNone;
  if (index != kNone) {
    const LightSample light{.direction = path.ray.direction,
                            .distance = found.hit.t,
                            .kind = 2,
                            .index = index,
                            .size = projected_area(found.hit.primitive, surface, path.ray.direction)};
    radiance *= camera_share(view, path, light, path.ray.origin, path.optics.lobe);
  }
  return weighted_emission(view.settings, path, radiance * radiance_scale(view.scene, path.history.inside),
                           density, path.bounce);
}

}  // namespace lucida::kernels
