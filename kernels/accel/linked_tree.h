// A binary tree in host memory, linked both ways so that its branches can be moved.
#pragma once

#include <array>
#include <memory>

#include "kernels/core/bounds.h"

namespace lucida::kernels {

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

struct LinkedNode {
  Box box;
  /// A leaf has its face, then kNone.
  std::array<u32, 2> children;
  /// kNone for the root.
  u32 parent;

  bool is_leaf() const { return children[1] == kNone; }
};

struct LinkedTree {
  std::unique_ptr<LinkedNode[]> nodes;
  /// 0 for an empty tree.
  u32 size = 0;
  u32 root = 0;
};

}  // namespace lucida::kernels
