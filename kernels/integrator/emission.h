// The light that a path's own ray finds, weighted against next-event estimation by multiple importance
// sampling.
#pragma once

#include "kernels/integrator/path_state.h"
#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

/// `events` counts the scattering between the light and the camera: only indirect light is clamped.
LUCIDA_HD vec3 clamp_indirect(const IntegratorSettings& settings, vec3 radiance, int events) {
  const float peak = max_component(radiance);
  return events > 1 && peak > settings.clamp ? radiance * (settings.clamp / peak) : radiance;
}

/// Paths carry radiance over the square of the index, so an emitter inside a solid counts for less.
LUCIDA_HD float radiance_scale(const SceneView& scene, u32 inside) {
  return inside == 0 ? 1 : 1 / sqr(glm::max(scene.materials[inside - 1].ior, 1.0F));
}

/// `light_density` is that with which next-event estimation gives the same ray; 0 if it never does.
LUCIDA_HD vec3 weighted_emission(const IntegratorSettings& settings, const PathState& path, vec3 radiance,
                                 float light_density, int events) {
  const float weight =
      path.history.pdf > 0 && light_density > 0 ? mis_weight(path.history.pdf, light_density) : 1;
  return clamp_indirect(settings, path.throughput * radiance * weight, events);
}

LUCIDA_HD vec3 environment_emission(const RenderView& view, const PathState& path, int events) {
  const EnvironmentTexel seen = view.environment.lookup(path.ray.direction);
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
  return weighted_emission(view.settings, path, radiance * radiance_scale(view.scene, path.history.inside),
                           density, path.bounce);
}

}  // namespace lucida::kernels
