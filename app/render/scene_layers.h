// Traces a LayerRequest: gives the pass each node's ids and its motion.
#pragma once

#include "app/render/device_scene.h"
#include "app/render/layer_request.h"
#include "kernels/layers/surface_layers.h"

namespace lucida::render {

/// Queues the work. `view` is of `scene`, through `camera`.
void trace_scene_layers(kernels::SurfaceLayers& pass, const DeviceScene& scene,
                        const kernels::RenderView& view, const kernels::Camera& camera,
                        const LayerRequest& request);

}  // namespace lucida::render
