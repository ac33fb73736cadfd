// Where rays leave a scattering event, and which solid they are then in (as PathHistory::inside).
#pragma once

#include "kernels/geometry/surface.h"

namespace lucida::kernels {

struct SurfaceSite {
  const Surface& surface;
  /// The surface bounds a solid.
  bool solid;
  /// The direction in which the path arrived, and the solid that it came through.
  vec3 incoming;
  u32 came_through;
  /// As Receiver::at() takes it.
  u32 hemisphere;

  LUCIDA_HD vec3 position() const { return surface.spawn_point(-incoming); }
  LUCIDA_HD vec3 spawn_point(vec3 direction) const { return surface.spawn_point(direction); }
  LUCIDA_HD u32 inside(vec3 direction) const {
    const bool enters = dot(direction, surface.normal) < 0;
    const bool crosses = enters == (dot(incoming, surface.normal) < 0);
    if (!solid || !crosses) return came_through;
    return enters ? surface.material + 1 : 0;
  }
};

/// A point of clay or of the ground, or in a medium: all rays leave from it.
struct PointSite {
  vec3 point;
  u32 solid;
  u32 hemisphere = kNone;

  LUCIDA_HD vec3 position() const { return point; }
  LUCIDA_HD vec3 spawn_point(vec3 /*direction*/) const { return point; }
  LUCIDA_HD u32 inside(vec3 /*direction*/) const { return solid; }
};

}  // namespace lucida::kernels
