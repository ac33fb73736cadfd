#include "kernels/accel/sbvh_build.h"

#include <array>
#include <atomic>

#include "kernels/accel/collapse.h"
#include "kernels/accel/reinsertion.h"
#include "kernels/accel/split_build.h"
#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

/// Down to this depth, the two sides of a node are planned at the same time.
constexpr int kParallelDepth = 10;
/// A wide level takes in seven binary ones at most, so a deeper tree is of no use.
constexpr int kMaxBinaryDepth = 7 * kMaxTreeDepth + 1;

[[noreturn]] void refuse_depth() { throw Error("the tree is too deep for the traversal stack"); }

/// Copies linked trees into one set, which plans their collapse.
class Planner {
 public:
  Planner(const Geometry& geometry, const BinaryBvhSet& bvhs, const Progress& progress)
      : geometry_(geometry), bvhs_(bvhs), progress_(progress) {}

  Subtree plan(const LinkedTree& tree, u32 index, int depth) {
    const LinkedNode& node = tree.nodes[index];
    if (node.is_leaf()) return add_leaf(node.box.bounds(), node.children[0]);
    progress_.check_cancelled();
    if (depth > kMaxBinaryDepth) refuse_depth();
    std::array<Subtree, 2> sides;
    const auto plan_side = [&](std::size_t side) {
      sides[side] = plan(tree, node.children[side], depth + 1);
    };
    if (depth < kParallelDepth) {
      parallel_for(2, plan_side);
    } else {
      plan_side(0);
      plan_side(1);
    }
    return bvhs_.join(inner_nodes_.fetch_add(1, std::memory_order_relaxed), sides[0], sides[1]);
  }

 private:
  Subtree add_leaf(const Bounds& box, u32 face) {
    const auto corner = [&](int i) { return geometry_.corner(face, i); };
    const Subtree leaf{leaf_box(box, corner(0), corner(1), corner(2)),
                       leaves_.fetch_add(1, std::memory_order_relaxed)};
    bvhs_.nodes[leaf.node] = {leaf.box, face, kNone};
    return leaf;
  }

  const Geometry& geometry_;
  BinaryBvhSet bvhs_;
  const Progress& progress_;
  std::atomic<u32> leaves_ = 0;
  std::atomic<u32> inner_nodes_ = 0;
};

}  // namespace

WideBvhSet build_sbvh(const Geometry& geometry, std::span<const FaceRange> ranges, const Progress& progress) {
  std::vector<LinkedTree> trees(ranges.size());
  parallel_for(trees.size(), [&](std::size_t i) {
    trees[i] = build_with_splits(geometry, ranges[i], progress);
    reinsert_branches(trees[i], progress);
  });
  std::size_t leaves = 0;
  for (const LinkedTree& tree : trees) leaves += (tree.size + 1) / 2;

  const Device cpu;
  const Buffer<BinaryNode> nodes(cpu, 2 * leaves);
  const Buffer<CollapsePlan> plans(cpu, leaves);
  const Buffer<NodeDraft> drafts(cpu, leaves + trees.size());
  const BinaryBvhSet binary{nodes.data(), plans.data(), static_cast<u32>(leaves)};
  Planner planner(geometry, binary, progress);
  parallel_for(trees.size(), [&](std::size_t i) {
    drafts.data()[i].binary = trees[i].size == 0 ? kNone : planner.plan(trees[i], trees[i].root, 0).node;
    trees[i] = {};
  });
  std::optional<WideBvhSet> bvhs = collapse(cpu, binary, trees.size(), leaves, drafts.data(), &progress);
  if (!bvhs) refuse_depth();
  return std::move(*bvhs);
}

}  // namespace lucida::kernels
