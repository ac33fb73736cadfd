// Where rays leave a scattering event, and which solids they are then in.
#pragma once

#include "kernels/geometry/surface.h"
#include "kernels/integrator/interior.h"
#include "kernels/integrator/merging.h"

namespace lucida::kernels {

struct SurfaceSite {
  const SceneView& scene;
  const Surface& surface;
  /// The real surface's, on the side that the path came from.
  vec3 normal;
  /// On that side and on the other.
  Interior near;
  Interior beyond;
  /// No light comes through it.
  bool opaque;
  Lobe lobe;
  /// As Receiver::at() takes it.
  u32 hemisphere = kNone;

  LUCIDA_HD vec3 position() const { return surface.position + surface.ray_offset * normal; }
  LUCIDA_HD bool crosses(vec3 direction) const { return !opaque && dot(direction, normal) < 0; }
  LUCIDA_HD Interior interior(vec3 direction) const { return crosses(direction) ? beyond : near; }
  /// Only the curved surface that a face stands for can reflect a ray below that face.
  LUCIDA_HD vec3 spawn_point(vec3 direction) const {
    if (dot(direction, normal) >= 0) return position();
    return opaque ? position() + surface.bulge(scene, normal)
                  : surface.position - surface.ray_offset * normal;
  }
};

/// A point of clay or of the ground, or in a medium: all rays leave from it.
struct PointSite {
  vec3 point;
  /// Zero in a medium.
  vec3 normal;
  Interior near;
  /// Photons are not gathered if it is empty.
  Lobe lobe;
  u32 hemisphere = kNone;

  static constexpr bool opaque = true;

  LUCIDA_HD vec3 position() const { return point; }
  LUCIDA_HD vec3 spawn_point(vec3 /*direction*/) const { return point; }
  LUCIDA_HD Interior interior(vec3 /*direction*/) const { return near; }
};

}  // namespace lucida::kernels
