// The ground, which is not in the BVH: every ray is tested against it.
#pragma once

#include "kernels/core/ray.h"
#include "kernels/integrator/settings.h"
#include "kernels/light/environment.h"
#include "kernels/light/lights_view.h"

namespace lucida::kernels {

/// A point or a direction in a backdrop's cross-section: towards its wall, and up.
LUCIDA_HD vec2 backdrop_section(const Ground& ground, vec3 v) {
  return {dot(vec2(v.x, v.z), ground.back), v.y};
}
/// From the axis of its curve.
LUCIDA_HD vec2 backdrop_offset(const Ground& ground, vec3 p) {
  return backdrop_section(ground, p) - vec2(ground.curve_start, ground.height + ground.curve);
}

/// The space before a backdrop is convex, so a ray that starts in it leaves by the floor, the wall or the
/// curve.
LUCIDA_HD float backdrop_distance(const Ground& ground, const Ray& ray, float to_floor) {
  const float radius = ground.curve;
  const vec2 from = backdrop_offset(ground, ray.origin);
  const vec2 along = backdrop_section(ground, ray.direction);
  if (ray.origin.y < ground.height || length(glm::max(vec2(from.x, -from.y), 0.0F)) > radius * 1.00001F)
    return kInfinity;
  if (to_floor < kInfinity && from.x + to_floor * along.x <= 0) return to_floor;
  const float to_wall = along.x > 1e-9F ? (radius - from.x) / along.x : kInfinity;
  if (to_wall < kInfinity && from.y + to_wall * along.y >= 0) return to_wall;
  if (to_floor == kInfinity && to_wall == kInfinity) return kInfinity;
  const float speed = length(along);
  const float closest = -dot(from, along) / speed;
  const vec2 miss = from + closest / speed * along;
  return (closest + safe_sqrt(sqr(radius) - dot(miss, miss))) / speed;
}

/// Infinity if the ray does not come down on it.
LUCIDA_HD float ground_distance(const Ground& ground, const Ray& ray) {
  const float above = ray.origin.y - ground.height;
  const bool lands = ground.mode != Ground::Mode::kOff && above > 0 && ray.direction.y < -1e-9F;
  const float to_floor = lands ? above / -ray.direction.y : kInfinity;
  return ground.mode == Ground::Mode::kBackdrop ? backdrop_distance(ground, ray, to_floor) : to_floor;
}

struct GroundPoint {
  /// A ray from it cannot land on the same place again: it is exactly on the floor, or just off a backdrop.
  vec3 position;
  vec3 normal{0, 1, 0};
};

LUCIDA_HD GroundPoint ground_point(const Ground& ground, const Ray& ray, float distance) {
  const vec3 p = ray.origin + distance * ray.direction;
  const vec2 offset = backdrop_offset(ground, p);
  if (ground.mode != Ground::Mode::kBackdrop || offset.x <= 0) return {{p.x, ground.height, p.z}};
  const vec2 outwards(offset.x, glm::min(offset.y, 0.0F));
  const vec2 n = -normalize(outwards);
  const vec3 normal(n.x * ground.back.x, n.y, n.x * ground.back.y);
  const float clearance = 1e-4F * ground.curve + 1e-6F * max_component(abs(p));
  return {p + (length(outwards) - ground.curve + clearance) * normal, normal};
}

/// The share of the ground that is there at p. The background shows through the rest.
LUCIDA_HD float ground_coverage(const Ground& ground, vec3 p) {
  if (!(ground.fade > 0)) return 1;
  return 1 - glm::smoothstep(0.3F * ground.fade, ground.fade, distance(vec2(p.x, p.z), ground.centre));
}

/// The radiance of a white floor with nothing on it, under the environment, the suns and the panels. A
/// panel's part is a close estimate.
LUCIDA_HD vec3 open_ground_radiance(const LightsView& lights, const EnvironmentView& environment, vec3 p) {
  vec3 sum = environment.scale * environment.overhead;
  for (std::size_t i = 0; i < lights.distant.size; ++i) {
    const AnalyticLight& light = lights.distant[i];
    sum += light.intensity * (glm::max(-light.direction.y, 0.0F) * kInvPi);
  }
#pragma unroll 1
  for (u32 i = 0; i < lights.panels; ++i) {
    const AnalyticLight& panel = lights.local[i];
    constexpr int kPoints = 5;
#pragma unroll 1
    for (int n = 0; n < kPoints; ++n) {
      const vec3 span = panel.panel_point(lattice_point(n, kPoints)) - p;
      const vec3 towards = normalize(span);
      const float cosine = -dot(towards, panel.direction);
      sum += panel.panel_radiance(cosine) * (panel.size * cosine * glm::max(towards.y, 0.0F) /
                                             (kPi * kPoints * length_squared(span) + panel.size));
    }
  }
  return sum;
}

}  // namespace lucida::kernels
