// The closest hit by testing every primitive in double precision: the answer that the trees are checked
// against.
#pragma once

#include "kernels/core/ray.h"
#include "kernels/geometry/geometry.h"

namespace lucida::kernels {

InstanceHit brute_force_hit(const Geometry& geometry, const Ray& ray);

}  // namespace lucida::kernels
