// Lights that are no part of the geometry: points, spots, suns, and panels, which are rectangles and discs.
#pragma once

#include "kernels/core/ray.h"
#include "kernels/core/sampling.h"

namespace lucida::kernels {

/// A panel shines from one face and casts no shadow.
struct AnalyticLight {
  enum class Kind : u32 { kPoint, kSpot, kDirectional, kRectangle, kDisc };

  Kind kind = Kind::kPoint;
  vec3 position{0};
  /// The unit direction in which the light travels.
  vec3 direction{0, -1, 0};
  /// Radiant intensity along that, or irradiance for a directional light, in the units of Material::emission.
  vec3 intensity{1};
  /// A spot is at full strength inside the first cone. It and a panel are dark outside the second.
  float cos_inner = 1;
  float cos_outer = 0.70710678F;
  /// The light fades to nothing at this distance.
  float range = kInfinity;
  /// A panel's area, or the solid angle of a sun. With 0 the light is punctual.
  float size = 0;
  /// A panel's unit axis along its width, and half of its width and height.
  vec3 tangent{1, 0, 0};
  vec2 half_extent{0};
  bool seen_by_camera = true;

  bool operator==(const AnalyticLight&) const = default;

  LUCIDA_HD bool is_panel() const { return kind >= Kind::kRectangle; }

  /// Evenly by area.
  LUCIDA_HD vec3 panel_point(vec2 u) const {
    const vec2 p = half_extent * (kind == Kind::kDisc ? sample_disk(u) : 2.0F * u - 1.0F);
    return position + p.x * tangent + p.y * cross(direction, tangent);
  }

  /// For light that leaves at this cosine from its axis. The spread acts as a grid of black slats does.
  LUCIDA_HD vec3 panel_radiance(float cosine) const {
    if (!(cosine > cos_outer)) return vec3(0);
    const float shaded = cos_outer / cosine * safe_sqrt((1 - sqr(cosine)) / (1 - sqr(cos_outer)));
    return intensity * ((1 - shaded) / size);
  }

  /// Infinity unless the ray crosses the panel from where its light goes.
  LUCIDA_HD float panel_distance(const Ray& ray) const {
    const float cosine = -dot(ray.direction, direction);
    const vec3 from = ray.origin - position;
    const float t = dot(from, direction) / cosine;
    if (!(cosine > cos_outer && t > 0)) return kInfinity;
    const vec3 on = from + t * ray.direction;
    const vec2 p = abs(vec2(dot(on, tangent), dot(on, cross(direction, tangent)))) / half_extent;
    return (kind == Kind::kDisc ? dot(p, p) : glm::max(p.x, p.y)) <= 1 ? t : kInfinity;
  }

  /// The chord, unlike the cosine, keeps its precision for a small sun.
  LUCIDA_HD bool sun_covers(vec3 towards) const { return length_squared(towards + direction) * kPi <= size; }
  LUCIDA_HD vec3 towards_sun(vec2 u) const {
    return size > 0 ? Frame::around(-direction).to_world(sample_cap(u, size * (kInvPi / 2))) : -direction;
  }
};

}  // namespace lucida::kernels
