#include "kernels/accel/collapse.h"
#include "kernels/accel/quantize.h"
#include "kernels/accel/slot_order.h"
#include "kernels/core/atomics.h"
#include "kernels/core/intrinsics.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

/// The binary nodes that become one wide node's children, as their plans say.
struct Children {
  u32 nodes[8];
  u32 count = 0;

  LUCIDA_HD Children(const BinaryBvhSet& binary, u32 parent) {
    if (parent == kNone) return;
    u32 slots[8];
    nodes[0] = parent;
    slots[count++] = 8;
    for (u32 i = 0; i < count;) {
      const bool whole = slots[i] == 1 || binary.is_leaf(nodes[i]);
      const u32 left = whole ? 0 : binary.plans[nodes[i] - binary.first_inner].left_slots(slots[i]);
      if (left == 0) {
        ++i;
        continue;
      }
      const BinaryNode& opened = binary.nodes[nodes[i]];
      nodes[count] = opened.right;
      slots[count++] = slots[i] - left;
      nodes[i] = opened.left;
      slots[i] = left;
    }
  }
};

/// Chooses the children of one level's nodes, and starts the drafts of the next level.
struct DraftLevel {
  BinaryBvhSet binary;
  NodeDraft* drafts;
  u32 first;
  /// Counts the drafts after the roots.
  u32* started;
  u32 roots;
  bool thorough;

  LUCIDA_HD void operator()(std::size_t i) const {
    NodeDraft& draft = drafts[first + i];
    const Children children(binary, draft.binary);
    u32 inner = 0;
#pragma unroll
    for (u32 child = 0; child < 8; ++child) {
      if (child >= children.count || binary.is_leaf(children.nodes[child])) continue;
      if (!binary.is_pair(binary.nodes[children.nodes[child]])) inner |= 1U << child;
    }
    const SlotOrder order(binary.nodes, draft.binary, children.nodes, inner, thorough);

    u32 next = inner == 0 ? 0 : roots + atomic_add(*started, count_bits(inner));
    draft.first_child = next;
    u32 packed = 0;
#pragma unroll
    for (int slot = 0; slot < 8; ++slot) {
      packed |= order[slot] << (4 * slot);
      if ((inner >> order[slot] & 1) != 0) drafts[next++].binary = children.nodes[order[slot]];
    }
    draft.order = packed;
  }
};

struct WriteNode {
  BinaryBvhSet binary;
  const NodeDraft* drafts;
  WideNode* nodes;
  LeafPrimitive* primitives;
  u32* primitives_written;

  LUCIDA_HD void operator()(std::size_t i) const {
    const NodeDraft draft = drafts[i];
    WideNode node{};
    if (draft.binary != kNone) describe(draft, node);
    nodes[i] = node;
  }

  LUCIDA_HD void describe(const NodeDraft& draft, WideNode& node) const {
    const Children children(binary, draft.binary);
    const NodeGrid grid(binary.nodes[draft.binary].box, node);
    u32 ids[16];
#pragma unroll
    for (int slot = 0; slot < 8; ++slot) {
      const u32 index = draft.order >> (4 * slot) & 15;
      if (index >= children.count) continue;
      const BinaryNode child = load(&binary.nodes[children.nodes[index]]);
      grid.set(slot, child.box);
      if (binary.is_leaf(children.nodes[index])) {
        node.slots |= 0x10000U << slot;
        ids[slot] = child.left;
      } else if (binary.is_pair(child)) {
        node.slots |= 0x1010000U << slot;
        ids[slot] = binary.nodes[child.left].left;
        ids[slot + 8] = binary.nodes[child.right].left;
      } else {
        node.slots |= 0x100U << slot;
      }
    }
    node.first_child = draft.first_child;
    node.first_primitive = atomic_add(*primitives_written, count_bits(node.slots >> 16));
    u32 next = node.first_primitive;
#pragma unroll
    for (int bit = 0; bit < 16; ++bit) {
      if ((node.slots >> (16 + bit) & 1) == 0) continue;
      const PrimitiveRow row{vec3(0), ids[bit]};
      primitives[next++] = {{row, row, row}};
    }
  }
};

struct FillLeaf {
  LeafPrimitive* primitives;
  MeshView mesh;
  u32 mask;

  LUCIDA_HD void operator()(std::size_t i) const {
    const u32 index = primitives[i].rows[0].id % kMaxFaces;
    const Face face = load(&mesh.faces[index]);
    const auto corner = [&](int n) { return load(&mesh.vertices[face.vertices[n]]).position; };
    primitives[i] = LeafPrimitive::of(corner(0), corner(1), corner(2), index | (face.tag & kFaceFlags),
                                      (face.tag & mask) != 0);
  }
};

}  // namespace

std::optional<WideBvhSet> collapse(const Device& device, const BinaryBvhSet& binary, u32 trees, u32 leaves,
                                   NodeDraft* drafts, const Progress* sbvh) {
  const auto run = [&](u32 count, const auto& body) {
    if (sbvh == nullptr) return launch(device, count, body);
    parallel_for(count, [&](std::size_t i) {
      sbvh->check_cancelled();
      body(i);
    });
  };
  Buffer<u32> counter(device, 1);
  counter.zero();
  u32 nodes = trees;
  std::vector<u32> levels;
  for (u32 first = 0, depth = 0; first < nodes; ++depth) {
    if (depth == kMaxTreeDepth) return std::nullopt;
    levels.push_back(first);
    run(nodes - first, DraftLevel{binary, drafts, first, counter.data(), trees, sbvh != nullptr});
    first = nodes;
    nodes = trees + counter.download()[0];
  }
  WideBvhSet bvhs{{device, nodes}, {device, leaves}, std::move(levels)};
  counter.zero();
  run(nodes, WriteNode{binary, drafts, bvhs.nodes.data(), bvhs.primitives.data(), counter.data()});
  device.synchronize();
  return bvhs;
}

void fill_leaves(const Device& device, const WideBvhSet& bvhs, MeshView mesh, u32 mask) {
  launch(device, bvhs.primitives.size(), FillLeaf{bvhs.primitives.data(), mesh, mask});
}

}  // namespace lucida::kernels
