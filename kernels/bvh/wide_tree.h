// Builds the trees that the GPU traverses: one for the world, and one for each shape that is placed in it.
#pragma once

#include <vector>

#include "kernels/bvh/layout.h"

namespace lucida {

struct WideTree {
  std::vector<WideNode> nodes;
  std::vector<LeafPrimitive> primitives;
  std::vector<u32> shape_roots;
};

WideTree build_wide_tree(const Geometry& geometry);

}  // namespace lucida
