#include "kernels/accel/binary_bvh_set.h"
#include "kernels/accel/quantize.h"
#include "kernels/accel/refit.h"
#include "kernels/accel/slot_order.h"
#include "kernels/core/intrinsics.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

struct FaceBox {
  LUCIDA_HD Bounds operator()(const LeafPrimitive& leaf) const {
    const vec3 a = leaf.corner(0);
    const vec3 b = leaf.corner(1);
    const vec3 c = leaf.corner(2);
    return a == b && a == c ? Bounds{} : leaf_box(a, b, c);
  }
};

struct ObjectBox {
  const Bounds* instances;
  const Bounds* spheres;

  LUCIDA_HD Bounds operator()(const LeafPrimitive& leaf) const {
    const u32 id = leaf.rows[0].id;
    return ((id & kSphereKind) == kSphereKind ? spheres : instances)[id % kMaxFaces];
  }
};

/// Fits the nodes of one level, whose children's exact boxes are in `boxes` already.
template <class LeafBox>
struct RefitLevel {
  WideNode* nodes;
  const LeafPrimitive* primitives;
  Bounds* boxes;
  u32 first;
  LeafBox leaf_box;

  LUCIDA_HD void operator()(std::size_t i) const {
    const WideNode old = nodes[first + i];
    const u32 inner = old.slots >> 8 & 0xffU;
    const u32 leaves = old.slots >> 16;
    Bounds children[8];
    Bounds whole;
#pragma unroll
    for (int slot = 0; slot < 8; ++slot) {
      if ((inner >> slot & 1) != 0)
        children[slot] = boxes[old.first_child + count_bits(inner & ((1U << slot) - 1))];
      for (int bit = slot; bit < 16 && (leaves >> bit & 1) != 0; bit += 8)
        children[slot].grow(
            leaf_box(primitives[old.first_primitive + count_bits(leaves & ((1U << bit) - 1))]));
      whole.grow(children[slot]);
    }
    WideNode node{.first_child = old.first_child, .first_primitive = old.first_primitive, .slots = old.slots};
    if (count_bits(inner) > 1) reorder(node, children, whole);
    const NodeGrid grid(whole.empty() ? Bounds{vec3(0), vec3(0)} : whole, node);
#pragma unroll
    for (int slot = 0; slot < 8; ++slot)
      children[slot].empty() ? grid.set_empty(slot) : grid.set(slot, children[slot]);
    nodes[first + i] = node;
    boxes[first + i] = whole;
  }

  /// What has turned would be searched from its far side first, so the inner children take new slots.
  LUCIDA_HD void reorder(WideNode& node, Bounds (&children)[8], const Bounds& whole) const {
    const u32 inner = node.slots >> 8 & 0xffU;
    const u32 movable = ~node.slots >> 16 & 0xffU;
    u32 order[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    vec3 offsets[8]{};
#pragma unroll
    for (int slot = 0; slot < 8; ++slot) {
      if ((inner >> slot & 1) != 0 && !children[slot].empty())
        offsets[slot] = weighted_offset(children[slot], whole);
    }
    order_by_corners(order, offsets, movable);

    WideNode moved[8];
    u32 count = 0;
    node.slots &= ~0xff00U;
#pragma unroll
    for (int slot = 0; slot < 8; ++slot) {
      if ((movable >> slot & 1) != 0) children[slot] = {};
      if ((inner >> order[slot] & 1) == 0) continue;
      const u32 child = node.first_child + count_bits(inner & ((1U << order[slot]) - 1));
      children[slot] = boxes[child];
      moved[count++] = nodes[child];
      node.slots |= 0x100U << slot;
    }
    for (u32 child = 0; child < count; ++child) nodes[node.first_child + child] = moved[child];
  }
};

template <class LeafBox>
void refit(const Device& device, const WideBvhSet& trees, Buffer<Bounds>& boxes, LeafBox leaf_box) {
  boxes.reserve(device, trees.nodes.size());
  auto end = static_cast<u32>(trees.nodes.size());
  for (auto level = trees.levels.rbegin(); level != trees.levels.rend(); end = *level++) {
    launch(device, end - *level,
           RefitLevel<LeafBox>{trees.nodes.data(), trees.primitives.data(), boxes.data(), *level, leaf_box});
  }
}

}  // namespace

void refit_faces(const Device& device, const WideBvhSet& trees, Buffer<Bounds>& boxes) {
  refit(device, trees, boxes, FaceBox{});
}

void refit_objects(const Device& device, const WideBvhSet& tree, const Bounds* instances,
                   const Bounds* spheres, Buffer<Bounds>& boxes) {
  refit(device, tree, boxes, ObjectBox{instances, spheres});
}

}  // namespace lucida::kernels
