// The binary trees that both builders make. Each inner node comes with the cheapest way to turn its subtree
// into wide nodes, by the dynamic programming of Ylitie, Karras and Laine 2017.
#pragma once

#include "kernels/core/bounds.h"

namespace lucida::kernels {

LUCIDA_HD float half_area(const Bounds& box) {
  const vec3 d = box.extent();
  return d.x * (d.y + d.z) + d.y * d.z;
}

LUCIDA_HD Bounds united(Bounds a, const Bounds& b) {
  a.grow(b);
  return a;
}

/// The box of a triangle, or of a part of it, widened by how far from the triangle rounding may put a hit:
/// more the larger and the thinner it is. Without that, one tree would pass by a hit that another one finds.
LUCIDA_HD Bounds leaf_box(const Bounds& box, vec3 a, vec3 b, vec3 c) {
  const float size = max_component(glm::max(abs(b - a), abs(c - a)));
  const float fullness = length(cross((b - a) / size, (c - a) / size));
  const float margin = 0x1p-24F * size * (3 + fminf(1024, 1 / fullness));
  constexpr float kHalfStep = 0x1.1p-24F;  // so that the sums do not round back
  return {box.lo - (margin + kHalfStep * abs(box.lo)), box.hi + (margin + kHalfStep * abs(box.hi))};
}

LUCIDA_HD Bounds leaf_box(vec3 a, vec3 b, vec3 c) {
  return leaf_box({glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))}, a, b, c);
}

struct alignas(16) BinaryNode {
  Bounds box;
  /// A leaf has a LeafPrimitive's id here, and no `right`.
  u32 left;
  u32 right;
};

/// The best ways to hold a subtree in up to 1 to 8 slots of a wide node.
struct alignas(16) CollapsePlan {
  /// By slots - 1, in node tests times area.
  float cost[7];
  /// Three bits for each number of slots: how many of them go to the left child.
  u32 shares;

  /// 0 if the subtree stays whole, in one slot.
  LUCIDA_HD u32 left_slots(u32 slots) const { return shares >> (3 * (slots - 1)) & 7; }
};

struct Subtree {
  Bounds box;
  u32 node;
};

struct BinaryBvhSet {
  /// What a primitive test costs a warp, in node tests.
  static constexpr float kPrimitiveCost = 0.5F;

  /// Leaves lie before `first_inner`, and inner nodes from there on.
  BinaryNode* nodes;
  /// By inner node.
  CollapsePlan* plans;
  u32 first_inner;

  LUCIDA_HD bool is_leaf(u32 node) const { return node < first_inner; }
  /// Two leaves share a slot, which never costs more than a wide node of their own.
  LUCIDA_HD bool is_pair(const BinaryNode& inner) const {
    return is_leaf(inner.left) && is_leaf(inner.right);
  }

  /// Makes the inner node of this number the parent of two subtrees.
  LUCIDA_HD Subtree join(u32 inner, const Subtree& left, const Subtree& right) const {
    const BinaryNode node{united(left.box, right.box), left.node, right.node};
    const CollapsePlan a = plan_of(left);
    const CollapsePlan b = plan_of(right);
    CollapsePlan plan{};
#pragma unroll
    for (u32 slots = 8; slots >= 2; --slots) {
      u32 share = 1;
      float cost = a.cost[0] + b.cost[slots - 2];
#pragma unroll
      for (u32 given = 2; given < slots; ++given) {
        const float other = a.cost[given - 1] + b.cost[slots - given - 1];
        if (!(other < cost)) continue;
        cost = other;
        share = given;
      }
      if (slots == 8) {
        plan.cost[0] = is_pair(node) ? 2 * kPrimitiveCost * half_area(node.box) : half_area(node.box) + cost;
      } else {
        if (plan.cost[0] < cost) share = 0;
        plan.cost[slots - 1] = glm::min(cost, plan.cost[0]);
      }
      plan.shares |= share << (3 * (slots - 1));
    }
    nodes[first_inner + inner] = node;
    plans[inner] = plan;
    return {node.box, first_inner + inner};
  }

  LUCIDA_HD CollapsePlan plan_of(const Subtree& tree) const {
    if (!is_leaf(tree.node)) return plans[tree.node - first_inner];
    const float cost = kPrimitiveCost * half_area(tree.box);
    return {{cost, cost, cost, cost, cost, cost, cost}, 0};
  }
};

}  // namespace lucida::kernels
