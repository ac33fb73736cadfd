// Builds wide trees in a few kernels, however many there are: about a millisecond a million triangles on a
// GPU.
#pragma once

#include "kernels/bvh/binary_forest.h"
#include "kernels/bvh/forest.h"

namespace lucida {

/// A tree for each range, with its leaves filled as fill_leaves() does.
Forest build_quickly(const Device& device, MeshView mesh, std::span<const FaceRange> ranges, u32 mask);

/// One tree over placements and spheres. `leaves` is in host memory.
Forest build_quickly(const Device& device, std::span<const BinaryNode> leaves);

}  // namespace lucida
