// The light that a path's own ray finds, weighted against next-event estimation and photons by multiple
// importance sampling.
#pragma once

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
  EnvironmentTexel seen = view.environment.lookup(path.ray.direction);
  if (path.optics.caustic() && seen.pdf > 0)
    seen.radiance *= camera_share(view, path, {.direction = path.ray.direction, .size = 1 / seen.pdf},
                                  path.ray.origin, path.optics.lobe);
  return weighted_emission(view.settings, path, seen.radiance,
                           view.light_probabilities.environment * seen.pdf, events);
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
