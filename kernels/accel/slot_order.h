// Puts a wide node's children in the slots where traversal meets them nearest first, whichever way a ray
// runs.
#pragma once

#include <utility>

#include "kernels/accel/binary_bvh_set.h"
#include "kernels/core/intrinsics.h"
#include "kernels/core/sampling.h"

namespace lucida::kernels {

/// Swaps children among the `movable` slots until each lies towards its slot's corner, those far out first.
/// `order` has each slot's child, and `offsets` that child's way from the middle, times its weight.
LUCIDA_HD void order_by_corners(u32 (&order)[8], vec3 (&offsets)[8], u32 movable) {
  constexpr int kMaxRounds = 8;
  for (int round = 0, swapped = 1; round < kMaxRounds && swapped != 0; ++round) {
    swapped = 0;
#pragma unroll
    for (int a = 0; a < 8; ++a) {
#pragma unroll
      for (int b = a + 1; b < 8; ++b) {
        const vec3 way((b & 1) - (a & 1), (b >> 1 & 1) - (a >> 1 & 1), (b >> 2) - (a >> 2));
        if ((movable >> a & movable >> b & 1) == 0 || !(dot(offsets[a] - offsets[b], way) > 0)) continue;
        std::swap(order[a], order[b]);
        std::swap(offsets[a], offsets[b]);
        swapped = 1;
      }
    }
  }
}

LUCIDA_HD vec3 weighted_offset(const Bounds& child, const Bounds& parent) {
  return (child.centre() - parent.centre()) * (half_area(child) / half_area(parent));
}

/// Only inner children count, since leaves are tested at once whatever their slot.
class SlotOrder {
 public:
  /// `children` are indices into `nodes`, and `inner` has a bit for each that becomes a wide node. A
  /// `thorough` order traces about 1% faster, and would slow the H-PLOC builder by a quarter.
  LUCIDA_HD SlotOrder(const BinaryNode* nodes, u32 parent, const u32* children, u32 inner, bool thorough)
      : nodes_(nodes), children_(children), inner_(inner) {
    if (count_bits(inner) < 2) return;
    point_to_corners(nodes[parent].box);
    if (thorough) separate_pairs();
  }

  /// Which child the slot holds.
  LUCIDA_HD u32 operator[](int slot) const { return order_[slot]; }

 private:
  static constexpr int kMaxRounds = 8;

  LUCIDA_HD bool is_inner(u32 child) const { return (inner_ >> child & 1) != 0; }
  LUCIDA_HD Bounds box(u32 child) const { return load(&nodes_[children_[child]]).box; }

  /// A first guess: each child takes the slot of the corner that it lies towards, large ones first.
  LUCIDA_HD void point_to_corners(const Bounds& parent) {
    vec3 offsets[8]{};
#pragma unroll
    for (int child = 0; child < 8; ++child) {
      if (is_inner(child)) offsets[child] = weighted_offset(box(child), parent);
    }
    order_by_corners(order_, offsets, 0xff);
  }

  /// The highest bit in which two slots differ decides their order, so it should be that of the axis along
  /// which their children lie apart.
  LUCIDA_HD void separate_pairs() {
    // The way from one child to another, times how likely a ray is to meet both.
    vec3 ways[8][8];
    for (int a = 0; a < 8; ++a) {
      for (int b = a + 1; b < 8; ++b) {
        ways[a][b] = is_inner(a) && is_inner(b) ? weighted_way(box(a), box(b)) : vec3(0);
        ways[b][a] = -ways[a][b];
      }
    }
    float best = score(ways);
    for (int round = 0, swapped = 1; round < kMaxRounds && swapped != 0; ++round) {
      swapped = 0;
      for (int a = 0; a < 8; ++a) {
        for (int b = a + 1; b < 8; ++b) {
          if (!is_inner(order_[a]) && !is_inner(order_[b])) continue;
          std::swap(order_[a], order_[b]);
          if (const float tried = score(ways); tried > best) {
            best = tried;
            swapped = 1;
          } else {
            std::swap(order_[a], order_[b]);
          }
        }
      }
    }
  }

  static LUCIDA_HD vec3 weighted_way(const Bounds& from, const Bounds& to) {
    const float weight = half_area(from) * (half_area(to) / half_area(united(from, to)));
    return unit_or(to.centre() - from.centre(), vec3(0)) * weight;
  }

  LUCIDA_HD float score(const vec3 (&ways)[8][8]) const {
    float sum = 0;
#pragma unroll
    for (int a = 0; a < 8; ++a) {
#pragma unroll
      for (int b = a + 1; b < 8; ++b) sum += ways[order_[a]][order_[b]][(a ^ b) >= 4 ? 2 : (a ^ b) >> 1];
    }
    return sum;
  }

  const BinaryNode* nodes_;
  const u32* children_;
  u32 inner_;
  u32 order_[8] = {0, 1, 2, 3, 4, 5, 6, 7};
};

}  // namespace lucida::kernels
