// How much work the wide tree gives each pixel's camera ray.
#pragma once

#include "kernels/accel/accelerator.h"
#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

/// Queues the filling of `costs`, in the accelerator's device's memory and in rows from top to bottom: node
/// tests in x, triangle and sphere tests in y. The CPU renders without a wide tree, so its first call builds
/// one.
void measure_traversal_cost(const RenderView& view, Accelerator& accelerator, View<vec2> costs);

}  // namespace lucida::kernels
