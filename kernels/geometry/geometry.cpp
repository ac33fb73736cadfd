#include "kernels/geometry/geometry.h"

namespace lucida::kernels {
namespace {

Bounds padded(const Bounds& box) {
  const vec3 margin = 1e-6F * (abs(box.lo) + abs(box.hi));
  return {box.lo - margin, box.hi + margin};
}

}  // namespace

Bounds swept_bounds(const Sphere& sphere) {
  Bounds box{sphere.centre - sphere.radius, sphere.centre + sphere.radius};
  box.grow(Bounds{box.lo + sphere.motion, box.hi + sphere.motion});
  return padded(box);
}

Bounds transformed_bounds(const Affine& transform, const Bounds& box) {
  if (box.empty()) return {};
  Bounds result;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 high((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
    result.grow(transform.point(mix(box.lo, box.hi, high)));
  }
  return padded(result);
}

Bounds Geometry::world_bounds(const Instance& instance) const {
  return instance.enabled() ? transformed_bounds(instance.to_world, blases[instance.blas].bounds) : Bounds{};
}

Bounds Geometry::world_bounds(const Sphere& sphere) {
  return sphere.enabled() ? swept_bounds(sphere) : Bounds{};
}

}  // namespace lucida::kernels
