#include "kernels/bvh/wide_tree.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include "kernels/bvh/binary_tree.h"
#include "kernels/bvh/quantize.h"

namespace lucida {
namespace {

/// What a primitive test costs a warp, in node tests.
constexpr float kPrimitiveCost = 0.5F;
constexpr u32 kParallelLeaves = 4096;

/// Turns a binary tree into the wide tree of least surface-area cost, by dynamic programming.
class Collapser {
 public:
  Collapser(const Geometry& geometry, BinaryTree binary)
      : geometry_(geometry),
        binary_(std::move(binary)),
        plans_(std::make_unique_for_overwrite<Plan[]>(binary_.size)) {}

  WideTree collapse() {
    plan(0);
    tree_.nodes.resize(1 + count_inner_nodes(0));
    tree_.primitives.resize(binary_.nodes[0].leaf_count);
    emit(0, 0);
    return std::move(tree_);
  }

 private:
  /// The best ways to hold a binary subtree in 1 to 8 slots, by slots - 1.
  struct Plan {
    std::array<float, 7> cost;
    /// Slots that go to the left child; 0 if the subtree takes a single slot.
    std::array<u8, 8> left_slots;
    bool leaf;
  };

  struct Children {
    std::array<u32, 8> nodes{};
    int count = 0;
  };

  void plan(u32 index) {
    const BinaryNode& node = binary_.nodes[index];
    Plan& best = plans_[index];
    const float leaf_cost = node.box.half_area() * kPrimitiveCost * node.leaf_count;
    best = {{}, {}, true};
    best.cost.fill(leaf_cost);
    if (node.children == 0) return;
    if (node.leaf_count >= kParallelLeaves) {
      tbb::parallel_invoke([&] { plan(node.children); }, [&] { plan(node.children + 1); });
    } else {
      plan(node.children);
      plan(node.children + 1);
    }
    std::array<float, 8> shared{};
    for (int slots = 2; slots <= 8; ++slots) {
      for (int left = 1; left < slots; ++left) {
        const float cost =
            plans_[node.children].cost[left - 1] + plans_[node.children + 1].cost[slots - left - 1];
        if (left > 1 && !(cost < shared[slots - 1])) continue;
        shared[slots - 1] = cost;
        best.left_slots[slots - 1] = static_cast<u8>(left);
      }
    }
    const float inner_cost = node.box.half_area() + shared[7];
    best.leaf = node.leaf_count <= 2 && !(inner_cost < leaf_cost);
    best.cost[0] = best.leaf ? leaf_cost : inner_cost;
    for (int slots = 2; slots <= 7; ++slots) {
      best.cost[slots - 1] = std::min(shared[slots - 1], best.cost[0]);
      if (best.cost[0] < shared[slots - 1]) best.left_slots[slots - 1] = 0;
    }
  }

  void gather(u32 index, int slots, Children& children) const {
    const int left = plans_[index].left_slots[slots - 1];
    if (left == 0) {
      children.nodes[children.count++] = index;
      return;
    }
    gather(binary_.nodes[index].children, left, children);
    gather(binary_.nodes[index].children + 1, slots - left, children);
  }

  std::size_t count_inner_nodes(u32 index) const {
    Children children;
    gather(index, 8, children);
    std::size_t count = 0;
    for (int i = 0; i < children.count; ++i) {
      if (!plans_[children.nodes[i]].leaf) count += 1 + count_inner_nodes(children.nodes[i]);
    }
    return count;
  }

  /// Gives each inner child the slot whose corner it lies towards, swapping until no swap helps. Leaves are
  /// tested at once whatever their slot. Unused slots hold kNone.
  std::array<u32, 8> assign_slots(u32 parent) const {
    Children children;
    gather(parent, 8, children);
    std::array<u32, 8> slots;
    std::array<Lanes, 8> offsets{};
    for (int i = 0; i < 8; ++i) {
      slots[i] = i < children.count ? children.nodes[i] : kNone;
      if (slots[i] == kNone || plans_[slots[i]].leaf) continue;
      offsets[i] = binary_.nodes[slots[i]].box.centre() - binary_.nodes[parent].box.centre();
    }
    for (int round = 0, swapped = 1; round < 8 && swapped != 0; ++round) {
      swapped = 0;
      for (int a = 0; a < 8; ++a) {
        for (int b = a + 1; b < 8; ++b) {
          float gain = 0;
          for (int axis = 0; axis < 3; ++axis) {
            gain += (offsets[a] - offsets[b])[axis] * static_cast<float>((b >> axis & 1) - (a >> axis & 1));
          }
          if (!(gain > 0)) continue;
          std::swap(slots[a], slots[b]);
          std::swap(offsets[a], offsets[b]);
          swapped = 1;
        }
      }
    }
    return slots;
  }

  LeafPrimitive leaf_primitive(u32 id) const {
    LeafPrimitive primitive{};
    for (int axis = 0; axis < 3; ++axis) {
      primitive.rows[axis].id = id;
      for (int corner = 0; (id & kPlacementKind) == 0 && corner < 3; ++corner) {
        const u32 vertex = geometry_.faces[id % kMaxFaces].vertices[corner];
        primitive.rows[axis].corners[corner] = geometry_.vertices[vertex].position[axis];
      }
    }
    return primitive;
  }

  void emit(u32 wide, u32 index) {
    const std::array<u32, 8> slots = assign_slots(index);
    WideNode& node = tree_.nodes[wide];
    std::array<Bounds, 8> boxes;
    Children inner;
    std::array<u32, 16> ids{};
    for (int slot = 0; slot < 8; ++slot) {
      if (slots[slot] == kNone) continue;
      const BinaryNode& child = binary_.nodes[slots[slot]];
      boxes[slot] = child.box.bounds();
      if (!plans_[slots[slot]].leaf) {
        node.slots |= 0x100U << slot;
        inner.nodes[inner.count++] = slots[slot];
        continue;
      }
      for (u32 i = 0; i < child.leaf_count; ++i) {
        node.slots |= 0x10000U << (slot + 8 * i);
        ids[slot + 8 * i] = child.children == 0 ? child.id : binary_.nodes[child.children + i].id;
      }
    }
    quantize_children(boxes, node);
    node.first_child = next_node_.fetch_add(inner.count);
    node.first_primitive = next_primitive_.fetch_add(std::popcount(node.slots >> 16));
    u32 primitive = node.first_primitive;
    for (u32 bits = node.slots >> 16; bits != 0; bits &= bits - 1) {
      tree_.primitives[primitive++] = leaf_primitive(ids[std::countr_zero(bits)]);
    }
    const auto emit_child = [&](int i) { emit(node.first_child + i, inner.nodes[i]); };
    if (binary_.nodes[index].leaf_count >= kParallelLeaves)
      return tbb::parallel_for(0, inner.count, emit_child);
    for (int i = 0; i < inner.count; ++i) emit_child(i);
  }

  const Geometry& geometry_;
  BinaryTree binary_;
  std::unique_ptr<Plan[]> plans_;
  WideTree tree_;
  std::atomic<u32> next_node_ = 1;
  std::atomic<u32> next_primitive_ = 0;
};

std::vector<Reference> face_references(const Geometry& geometry, FaceRange range) {
  std::vector<Reference> references;
  references.reserve(range.count + range.count / 2);
  for (u32 face = range.first; face < range.first + range.count; ++face) {
    const auto corner = [&](int i) { return geometry.vertices[geometry.faces[face].vertices[i]].position; };
    if (corner(0) == corner(1) || corner(1) == corner(2) || corner(2) == corner(0)) continue;
    references.push_back(
        {Box::of(face_bounds(geometry, {face, 1})), face | (geometry.faces[face].tag & kFaceFlags)});
  }
  return references;
}

WideTree build_one(const Geometry& geometry, std::vector<Reference> references) {
  if (references.empty()) return {.nodes = {WideNode{}}};
  return Collapser(geometry, build_binary_tree(geometry, std::move(references))).collapse();
}

}  // namespace

WideTree build_wide_tree(const Geometry& geometry) {
  std::vector<WideTree> shapes(geometry.shapes.size());
  std::vector<Bounds> shape_bounds(shapes.size());
  tbb::parallel_for(std::size_t{0}, shapes.size(), [&](std::size_t i) {
    shapes[i] = build_one(geometry, face_references(geometry, geometry.shapes[i]));
    shape_bounds[i] = face_bounds(geometry, geometry.shapes[i]);
  });

  std::vector<Reference> references = face_references(geometry, geometry.world);
  for (u32 i = 0; i < geometry.placements.size(); ++i) {
    const Placement& placement = geometry.placements[i];
    if (shape_bounds[placement.shape].empty()) continue;
    references.push_back(
        {Box::of(swept_bounds(placement, shape_bounds[placement.shape])), i | kPlacementKind});
  }
  for (u32 i = 0; i < geometry.balls.size(); ++i) {
    references.push_back({Box::of(swept_bounds(geometry.balls[i])), i | kBallKind});
  }

  WideTree tree = build_one(geometry, std::move(references));
  for (const WideTree& shape : shapes) {
    tree.shape_roots.push_back(tree.nodes.size());
    for (WideNode node : shape.nodes) {
      node.first_child += tree.shape_roots.back();
      node.first_primitive += tree.primitives.size();
      tree.nodes.push_back(node);
    }
    tree.primitives.insert(tree.primitives.end(), shape.primitives.begin(), shape.primitives.end());
  }
  return tree;
}

}  // namespace lucida
