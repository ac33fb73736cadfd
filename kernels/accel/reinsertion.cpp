#include "kernels/accel/reinsertion.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

constexpr int kRounds = 8;
/// One node in this many is tried: the largest, which most rays meet.
constexpr u32 kTriedShare = 25;
/// Bounds a search where boxes overlap too much for it to narrow down.
constexpr int kMaxVisits = 2048;

/// Makes `branch` the sibling of `target`.
struct Move {
  u32 branch;
  u32 target;
  /// The area that the tree's inner nodes lose.
  float gain;
};

class Editor {
 public:
  explicit Editor(LinkedTree& tree) : nodes_(tree.nodes.get()), root_(tree.root) {}

  /// Searches the subtree beside each of the branch's ancestors.
  Move best_move(u32 branch) const {
    Move best{branch, kNone, 0};
    if (branch == root_) return best;
    const Box box = nodes_[branch].box;
    const u32 parent = nodes_[branch].parent;
    float freed = nodes_[parent].box.half_area();
    Box remainder = Box::none();
    int visits = kMaxVisits;
    for (u32 node = branch; node != root_; node = nodes_[node].parent) {
      search(sibling(node), box, freed, best, visits);
      remainder.grow(nodes_[sibling(node)].box);
      if (node != branch) freed += nodes_[nodes_[node].parent].box.half_area() - remainder.half_area();
    }
    return best;
  }

  /// Does nothing if an earlier move has changed the nodes around either end.
  void apply(const Move& move, std::vector<bool>& changed) {
    if (changed[move.branch] || changed[move.target]) return;
    const u32 parent = nodes_[move.branch].parent;
    const u32 left_behind = sibling(move.branch);
    const std::array involved{move.branch, move.target, parent, left_behind, nodes_[move.target].parent};
    if (std::ranges::any_of(involved, [&](u32 node) { return changed[node]; })) return;
    for (u32 node = move.target; node != kNone; node = nodes_[node].parent) {
      if (node == move.branch) return;
    }
    for (const u32 node : involved) changed[node] = true;

    replace(parent, left_behind);
    replace(move.target, parent);
    nodes_[parent].children = {move.target, move.branch};
    nodes_[move.target].parent = parent;
    refit_above(move.branch);
    refit_above(left_behind);
  }

 private:
  u32 sibling(u32 node) const {
    const std::array<u32, 2>& pair = nodes_[nodes_[node].parent].children;
    return pair[0] ^ pair[1] ^ node;
  }

  /// `freed` is the gain before the new parent's area is paid for.
  void search(u32 target, const Box& box, float freed, Move& best, int& visits) const {
    if (!(freed - box.half_area() > best.gain) || --visits < 0) return;
    const LinkedNode& node = nodes_[target];
    const float gain = freed - (node.box | box).half_area();
    if (gain > best.gain) best = {best.branch, target, gain};
    if (node.is_leaf()) return;
    for (const u32 child : node.children) search(child, box, gain + node.box.half_area(), best, visits);
  }

  void replace(u32 old, u32 node) {
    const u32 parent = nodes_[old].parent;
    nodes_[node].parent = parent;
    (parent == kNone ? root_ : nodes_[parent].children[nodes_[parent].children[0] == old ? 0 : 1]) = node;
  }

  void refit_above(u32 node) {
    while ((node = nodes_[node].parent) != kNone) {
      nodes_[node].box = nodes_[nodes_[node].children[0]].box | nodes_[nodes_[node].children[1]].box;
    }
  }

  LinkedNode* nodes_;
  u32& root_;
};

}  // namespace

void reinsert_branches(LinkedTree& tree, const Progress& progress) {
  std::vector<std::pair<float, u32>> largest(tree.size);
  parallel_for(tree.size,
               [&](std::size_t node) { largest[node] = {tree.nodes[node].box.half_area(), node}; });
  std::vector<Move> moves(tree.size / kTriedShare);
  progress.check_cancelled();
  std::ranges::nth_element(largest, largest.begin() + moves.size(), std::greater());
  Editor editor(tree);
  for (int round = 0; round < kRounds; ++round) {
    parallel_for(moves.size(), [&](std::size_t i) {
      progress.check_cancelled();
      moves[i] = editor.best_move(largest[i].second);
    });
    std::ranges::sort(moves, std::greater(), &Move::gain);
    std::vector<bool> changed(tree.size);
    for (const Move& move : moves) {
      if (move.target != kNone) editor.apply(move, changed);
    }
  }
}

}  // namespace lucida::kernels
