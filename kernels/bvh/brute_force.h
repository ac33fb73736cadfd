// The closest hit by testing every primitive in double precision: the answer that the trees are checked
// against.
#pragma once

#include "kernels/bvh/geometry.h"
#include "kernels/bvh/ray.h"

namespace lucida {

PlacedHit brute_force_hit(const Geometry& geometry, const Ray& ray);

}  // namespace lucida
