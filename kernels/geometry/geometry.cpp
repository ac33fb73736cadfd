#include "kernels/geometry/geometry.h"

namespace lucida {
namespace {

/// Also leaves room for the rounding of a transformed ray.
Bounds sweep(Bounds box, vec3 motion) {
  box.grow(Bounds{box.lo + motion, box.hi + motion});
  const vec3 margin = 1e-6F * (abs(box.lo) + abs(box.hi));
  return {box.lo - margin, box.hi + margin};
}

}  // namespace

Bounds swept_bounds(const Sphere& sphere) {
  return sweep({sphere.centre - sphere.radius, sphere.centre + sphere.radius}, sphere.motion);
}

Bounds swept_bounds(const Instance& instance, const Bounds& shape) {
  Bounds box;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 high((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
    box.grow(instance.to_world.point(mix(shape.lo, shape.hi, high)));
  }
  return sweep(box, instance.motion);
}

Bounds face_bounds(const Geometry& geometry, FaceRange range) {
  Bounds box;
  for (u32 face = range.first; face < range.first + range.count; ++face) {
    for (int corner = 0; corner < 3; ++corner) box.grow(geometry.corner(face, corner));
  }
  return box;
}

}  // namespace lucida
