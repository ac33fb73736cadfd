// Wide trees that were built together and share their arrays.
#pragma once

#include "kernels/accel/layout.h"
#include "kernels/exec/buffer.h"

namespace lucida::kernels {

/// Faces and their corners in a Device's memory.
struct MeshView {
  const Vertex* vertices;
  const Face* faces;
};

struct WideBvhSet {
  /// The roots come first, in the order of the trees.
  Buffer<WideNode> nodes;
  Buffer<LeafPrimitive> primitives;
  /// The nodes are stored by depth, and this has the first of each.
  std::vector<u32> levels;

  TreeView tree(u32 index) const { return {nodes.data(), primitives.data(), index}; }
  std::size_t bytes() const { return nodes.bytes() + primitives.bytes(); }
};

/// Queues the copying of each face's corners and flags into the leaves of trees over faces. No ray hits a
/// face whose tag has a bit of `mask`.
void fill_leaves(const Device& device, const WideBvhSet& bvhs, MeshView mesh, u32 mask);

}  // namespace lucida::kernels
