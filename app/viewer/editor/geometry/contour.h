// The boundary of the pixels that show some nodes, by marching squares over the runs of a node layer.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "app/viewer/engine/node_layer.h"

namespace lucida::viewer::edit {

/// In the layer's pixels, from its top left corner.
using Segment = std::array<vec2, 2>;

/// Closed loops, in no order. All that is beyond the layer's edge counts as outside.
std::vector<Segment> contour(const NodeLayer& layer, const std::function<bool(u32 node)>& inside);

}  // namespace lucida::viewer::edit
