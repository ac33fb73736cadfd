// The closest hit by testing every primitive in double precision: the answer that the trees are checked
// against.
#pragma once

#include "kernels/accel/geometry.h"
#include "kernels/accel/ray.h"

namespace lucida {

InstanceHit brute_force_hit(const Geometry& geometry, const Ray& ray);

}  // namespace lucida
