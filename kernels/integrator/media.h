// Paths and shadow rays in the fog and inside solids.
#pragma once

#include "kernels/integrator/path_state.h"
#include "kernels/integrator/render_view.h"
#include "kernels/medium/medium.h"

namespace lucida::kernels {

/// `inside` is as in PathHistory.
LUCIDA_HD const Medium& medium_at(const RenderView& view, u32 inside) {
  return inside == 0 ? view.settings.fog : view.scene.materials[inside - 1].medium;
}

/// The part of a ray before `limit` that is in its medium. A solid that is open ends at the scene's bounding
/// sphere.
LUCIDA_HD vec2 medium_span(const RenderView& view, const Ray& ray, u32 inside, float limit) {
  const vec4 sphere = inside == 0 ? view.settings.fog_sphere : vec4(view.scene.centre, view.scene.radius);
  const vec3 to_centre = vec3(sphere) - ray.origin;
  const float closest = dot(to_centre, ray.direction);
  const float half = safe_sqrt(sqr(sphere.w) - length_squared(to_centre - closest * ray.direction));
  return glm::clamp(vec2(closest - half, closest + half), 0.0F, limit);
}

LUCIDA_HD vec3 ray_transmittance(const RenderView& view, const Ray& ray, u32 inside) {
  const vec2 span = medium_span(view, ray, inside, ray.t_max);
  return transmittance(medium_at(view, inside), span.y - span.x);
}

struct MediumEvent {
  /// Otherwise the path got through, and the rest is unset.
  bool scattered = false;
  vec3 position{0};
  Phase phase{};
};

/// Takes the path through its medium, no further than `limit`, and weights its throughput for that.
LUCIDA_HD MediumEvent cross_medium(const RenderView& view, PathState& path, float limit) {
  const Medium& medium = medium_at(view, path.history.inside);
  if (medium.is_vacuum()) return {};
  const vec2 span = medium_span(view, path.ray, path.history.inside, limit);
  const Flight flight = sample_flight(medium, span.y - span.x, path.throughput, path.draw(Draw::kDistance));
  path.throughput *= flight.weight;
  if (!flight.scattered) return {};
  return {true,
          path.ray.origin + (span.x + flight.distance) * path.ray.direction,
          {path.ray.direction, glm::clamp(medium.anisotropy, -0.99F, 0.99F)}};
}

}  // namespace lucida::kernels
