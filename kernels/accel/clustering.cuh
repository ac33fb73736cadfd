// Joins leaves that are sorted along a Morton curve into binary trees, by H-PLOC (Benthin and others 2024).
// A thread a leaf climbs the curve's hierarchy. Wherever a range holds too many subtrees, a whole warp joins
// those that are each other's nearest neighbours. On the CPU a loop stands in for the warp.
#pragma once

#include "kernels/accel/binary_bvh_set.h"
#include "kernels/core/atomics.h"
#include "kernels/core/intrinsics.h"

namespace lucida::kernels {

constexpr u32 kLanes = 32;

/// Calls step(lane) for every lane of the warp, and waits for all of them.
template <class Step>
LUCIDA_HD void each_lane(const Step& step) {
#ifdef __CUDA_ARCH__
  step(threadIdx.x % kLanes);
  __syncwarp();
#else
  for (u32 lane = 0; lane < kLanes; ++lane) step(lane);
#endif
}

/// A bit for each lane for which test(lane) holds.
template <class Test>
LUCIDA_HD u32 vote(const Test& test) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(0xffffffffU, test(threadIdx.x % kLanes));
#else
  u32 votes = 0;
  for (u32 lane = 0; lane < kLanes; ++lane) votes |= test(lane) ? 1U << lane : 0;
  return votes;
#endif
}

/// What a warp's lanes share.
struct Workbench {
  /// Each round reads one list and writes the other.
  Subtree lists[2][kLanes];
  u32 nearest[kLanes];
};

/// Sorted leaves from `first` up to `end`, made of two ranges that meet at `middle`.
struct LeafRange {
  u32 first;
  u32 middle;
  u32 end;
};

struct Clustering {
  BinaryBvhSet bvhs;
  /// Sorted. Each has its tree's number from bit `tree_shift` up.
  const u64* keys;
  u32 tree_shift;
  /// Where each tree's leaves start, and after them where the last one's end.
  const u32* tree_starts;
  /// The sorted leaves at first. Then each finished range starts with its subtrees, which kNone ends early.
  u32* subtrees;
  /// By the gap after each leaf: the far end of the first range to get there. kNone at first.
  u32* meetings;
  /// Zero at first.
  u32* inner_nodes;
  /// Halves ranges whatever their keys, and joins the halves at once: a poor tree, but never a deep one.
  bool balanced;

  /// How many subtrees a range may keep.
  LUCIDA_HD u32 quota() const { return balanced ? 1 : kLanes / 2; }

  /// One thread's way from a leaf towards its root.
  struct Climb {
    LeafRange range;
    u32 tree_first;
    u32 tree_end;
    bool going;

    LUCIDA_HD bool at_root() const { return range.first == tree_first && range.end == tree_end; }
  };

  LUCIDA_HD Climb start(u32 leaf) const {
    const u64 tree = keys[leaf] >> tree_shift;
    return {{leaf, leaf, leaf + 1},
            tree_starts[tree],
            tree_starts[tree + 1],
            tree_starts[tree] + 1 < tree_starts[tree + 1]};
  }

  /// Goes up to the parent range, or stops if the other half of it is not ready, whose thread will go on
  /// (Apetrei 2014). Returns how many subtrees the new range is to be reduced to, or 0 to leave it as it is.
  LUCIDA_HD u32 rise(Climb& climb) const {
    LeafRange& range = climb.range;
    const bool rightwards = range.first == climb.tree_first ||
                            (range.end != climb.tree_end && narrower(range.end - 1, range.first - 1));
    range.middle = rightwards ? range.end : range.first;
    const u32 far_end = hand_over(&meetings[range.middle - 1], rightwards ? range.first : range.end);
    climb.going = far_end != kNone;
    if (!climb.going) return 0;
    (rightwards ? range.end : range.first) = far_end;
    climb.going = !climb.at_root();
    return climb.at_root() ? 1 : range.end - range.first > quota() ? quota() : 0;
  }

  /// The whole warp calls this.
  LUCIDA_HD void reduce(const LeafRange& range, u32 target, Workbench& bench) const {
    u32 count = gather(range, bench);
    u32 side = 0;
    for (; count > target; side ^= 1)
      count = join_neighbours(bench.lists[side], count, bench.nearest, bench.lists[side ^ 1]);
    each_lane([&](u32 lane) {
      if (lane < glm::min(quota(), range.end - range.first))
        subtrees[range.first + lane] = lane < count ? bench.lists[side][lane].node : kNone;
    });
  }

 private:
  /// Whether the gap after leaf a lies deeper in the hierarchy than the one after leaf b.
  LUCIDA_HD bool narrower(u32 a, u32 b) const {
    const u64 gap_a = keys[a] ^ keys[a + 1];
    const u64 gap_b = keys[b] ^ keys[b + 1];
    return balanced || gap_a == gap_b ? (a ^ (a + 1)) < (b ^ (b + 1)) : gap_a < gap_b;
  }

  /// Puts the subtrees of both halves of the range in the first list, and returns their number.
  LUCIDA_HD u32 gather(const LeafRange& range, Workbench& bench) const {
    u32* found = bench.nearest;
    each_lane([&](u32 lane) {
      const bool left = lane < kLanes / 2;
      const u32 offset = lane % (kLanes / 2);
      const u32 place = (left ? range.first : range.middle) + offset;
      found[lane] = offset < quota() && place < (left ? range.middle : range.end) ? subtrees[place] : kNone;
    });
    const u32 present = vote([&](u32 lane) { return found[lane] != kNone; });
    each_lane([&](u32 lane) {
      if (found[lane] != kNone)
        bench.lists[0][rank(present, lane)] = {bvhs.nodes[found[lane]].box, found[lane]};
    });
    return count_bits(present);
  }

  /// Joins at least one pair, and returns the new count.
  LUCIDA_HD u32 join_neighbours(const Subtree* list, u32 count, u32* nearest, Subtree* joined) const {
    each_lane([&](u32 lane) {
      if (lane >= count) return;
      // Both lanes of a pair give it the same score, so the best pair of all is sure to be mutual. Among
      // equal boxes the low bits pair off neighbours.
      const Bounds box = list[lane].box;
      u32 best = kNone;
      for (u32 other = 0; other < count; ++other) {
        const u32 area = float_bits(half_area(united(box, list[other].box))) & 0x7fffffe0U;
        if (other != lane) best = glm::min(best, area | (lane ^ other));
      }
      nearest[lane] = lane ^ (best % kLanes);
    });
    const auto paired = [&](u32 lane) { return nearest[nearest[lane]] == lane; };
    const u32 staying =
        vote([&](u32 lane) { return lane < count && !(paired(lane) && nearest[lane] < lane); });
    each_lane([&](u32 lane) {
      if ((staying >> lane & 1) == 0) return;
      joined[rank(staying, lane)] =
          paired(lane) ? bvhs.join(atomic_add(*inner_nodes, 1), list[lane], list[nearest[lane]]) : list[lane];
    });
    return count_bits(staying);
  }

  static LUCIDA_HD u32 rank(u32 lanes, u32 lane) { return count_bits(lanes & ((1U << lane) - 1)); }
};

}  // namespace lucida::kernels
