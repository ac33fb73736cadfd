// A ground that catches shadows. It shows the background, plus what a matte ground of that brightness gains
// or loses by the scene, so it has no noise where the scene makes no difference.
#pragma once

#include "kernels/film/film.h"
#include "kernels/integrator/emission.h"
#include "kernels/integrator/ground.h"

namespace lucida::kernels {

/// The camera is to see no environment along this ray.
LUCIDA_HD bool sees_through(const IntegratorSettings& settings, const PathState& path) {
  return path.bounce == 0 && settings.transparent;
}

/// Adds the background to `result`, and returns the albedo of a matte ground that is as bright at p.
LUCIDA_HD vec3 show_background(const RenderView& view, const PathState& path, vec3 p, VertexResult& result) {
  const bool clear = sees_through(view.settings, path);
  const vec3 background =
      clear ? vec3(1) : view.environment.lookup(path.ray.direction, path.bounce == 0).radiance;
  const vec3 open = open_ground_radiance(view.lights, view.environment, p);
  const vec3 albedo =
      max_component(open) > 0 ? background / glm::max(open, 1e-3F * max_component(open)) : vec3(0);
  result.emitted = weighted_emission(view.settings, path, background, 0, path.bounce);
  if (clear) result.alpha = kShadowAlpha;
  return view.settings.ground.shadow * (clear ? albedo : glm::min(albedo, 1.0F));
}

/// Once the path has scattered there, takes away what its two rays would find with no scene.
LUCIDA_HD void subtract_open_light(const RenderView& view, const PathState& path, VertexResult& result) {
  result.emitted -= result.direct.open;
  // Alpha has no room for the light of other lamps.
  if (sees_through(view.settings, path) && result.direct.open == vec3(0)) result.direct.unshadowed = vec3(0);
  if (!result.continues) return;
  result.emitted -= environment_emission(view, path, path.bounce + 1) +
                    analytic_emission(view, path, kInfinity, path.bounce + 1, false);
}

}  // namespace lucida::kernels
