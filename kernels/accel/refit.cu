#include "kernels/accel/binary_bvh_set.h"
#include "kernels/accel/quantize.h"
#include "kernels/accel/refit.h"
#include "kernels/core/intrinsics.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

struct FaceBox {
  LUCIDA_HD Bounds operator()(const LeafPrimitive& leaf) const {
    const auto corner = [&leaf](int i) {
      return vec3(leaf.rows[0].corners[i], leaf.rows[1].corners[i], leaf.rows[2].corners[i]);
    };
    Bounds box{corner(0), corner(0)};
    box.grow(corner(1));
    box.grow(corner(2));
    return leaf_box(box, corner(0), corner(1), corner(2));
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
    const NodeGrid grid(whole.empty() ? Bounds{vec3(0), vec3(0)} : whole, node);
#pragma unroll
    for (int slot = 0; slot < 8; ++slot)
      children[slot].empty() ? grid.set_empty(slot) : grid.set(slot, children[slot]);
    nodes[first + i] = node;
    boxes[first + i] = whole;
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
