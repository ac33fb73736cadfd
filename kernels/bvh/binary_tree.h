// Builds a binary tree by the surface-area heuristic, with spatial splits (Stich, Friedrich and Dietrich
// 2009).
#pragma once

#include <memory>
#include <vector>

#include "kernels/bvh/geometry.h"

namespace lucida {

/// Four lanes that the compiler keeps in one vector register. The last is unused.
using Lanes = float __attribute__((vector_size(16)));

/// Bounds for the builder's inner loops. Uninitialised by default, as the builder's large arrays need.
struct Box {
  Lanes lo;
  Lanes hi;

  static Box none() { return {Lanes{} + kInfinity, Lanes{} - kInfinity}; }
  static Box of(const Bounds& b) {
    return {Lanes{b.lo.x, b.lo.y, b.lo.z, 0}, Lanes{b.hi.x, b.hi.y, b.hi.z, 0}};
  }
  Bounds bounds() const { return {{lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}}; }

  void grow(const Box& b) {
    lo = lo < b.lo ? lo : b.lo;
    hi = hi > b.hi ? hi : b.hi;
  }
  Box operator|(Box b) const {
    b.grow(*this);
    return b;
  }
  Box operator&(const Box& b) const { return {lo > b.lo ? lo : b.lo, hi < b.hi ? hi : b.hi}; }
  bool empty() const { return !(lo[0] <= hi[0] && lo[1] <= hi[1] && lo[2] <= hi[2]); }
  Lanes centre() const { return 0.5F * (lo + hi); }
  float half_area() const {
    const Lanes d = hi - lo;
    return d[0] * (d[1] + d[2]) + d[1] * d[2];
  }
};

/// A primitive, or the part of a triangle inside `box`. The id is a LeafPrimitive's.
struct Reference {
  Box box;
  u32 id;
};

struct BinaryNode {
  Box box;
  /// The left child, which the right one follows; 0 for a leaf.
  u32 children;
  /// A leaf's one primitive.
  u32 id;
  u32 leaf_count;
};

struct BinaryTree {
  /// Node 0 is the root. No leaf is deeper than kMaxTreeDepth.
  std::unique_ptr<BinaryNode[]> nodes;
  u32 size = 0;
};

/// `references` is not empty. Splitting triangles may add half as many again.
BinaryTree build_binary_tree(const Geometry& geometry, std::vector<Reference> references);

}  // namespace lucida
