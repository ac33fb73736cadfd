// Builds wide trees in a few kernels, however many there are: about a millisecond a million triangles on a
// GPU.
#pragma once

#include <functional>

#include "kernels/accel/binary_bvh_set.h"
#include "kernels/accel/wide_bvh_set.h"

namespace lucida::kernels {

/// A tree for each range, with its leaves filled as fill_leaves() does.
WideBvhSet build_hploc(const Device& device, MeshView mesh, std::span<const FaceRange> ranges, u32 mask);

/// One tree over instances and spheres. `leaves` is in host memory.
WideBvhSet build_hploc(const Device& device, std::span<const BinaryNode> leaves);

/// Trees over any leaves, which `write_leaves` puts in the device's memory. Their primitives get only ids.
/// `starts` has each tree's first leaf, and then the number of leaves.
WideBvhSet build_hploc(const Device& device, const std::vector<u32>& starts,
                       const std::function<void(BinaryNode*)>& write_leaves);

}  // namespace lucida::kernels
