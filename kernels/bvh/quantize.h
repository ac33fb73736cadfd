// Fits a wide node's grid to its children and rounds their boxes outwards onto it.
#pragma once

#include <array>

#include "kernels/bvh/layout.h"

namespace lucida {

/// Sets the origin, cell and planes. An empty box marks an unused slot; at least one is in use.
void quantize_children(const std::array<Bounds, 8>& children, WideNode& node);

}  // namespace lucida
