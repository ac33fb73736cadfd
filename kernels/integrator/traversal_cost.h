// How much work the wide tree gives each pixel's camera ray.
#pragma once

#include "kernels/integrator/device_scene.h"

namespace lucida {

/// Queues the filling of `costs`, in the scene's device's memory and in rows from top to bottom: node tests
/// in x, triangle and sphere tests in y. The CPU renders without a wide tree, so its first call builds one.
void measure_traversal_cost(const DeviceScene& scene, const Camera& camera, ivec2 size, View<vec2> costs);

}  // namespace lucida
