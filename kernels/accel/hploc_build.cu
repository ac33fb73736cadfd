#include <algorithm>
#include <bit>

#include "kernels/accel/clustering.cuh"
#include "kernels/accel/collapse.h"
#include "kernels/accel/hploc_build.h"
#include "kernels/accel/sort.h"
#include "kernels/core/atomic_bounds.h"
#include "kernels/core/atomics.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

constexpr u32 kClusterBlock = 128;

/// The leaves of all trees, one tree after another.
struct Leaves {
  BinaryNode* nodes;
  /// One more than there are trees.
  const u32* starts;
  u32 trees;

  LUCIDA_HD u32 tree_of(u32 leaf) const {
    u32 low = 0;
    for (u32 high = trees; high - low > 1;) {
      const u32 middle = (low + high) / 2;
      (starts[middle] <= leaf ? low : high) = middle;
    }
    return low;
  }
};

struct BoundFace {
  Leaves leaves;
  MeshView mesh;
  const FaceRange* ranges;

  LUCIDA_HD void operator()(std::size_t leaf) const {
    const u32 tree = leaves.tree_of(leaf);
    const u32 index = ranges[tree].first + static_cast<u32>(leaf) - leaves.starts[tree];
    const Face face = load(&mesh.faces[index]);
    const auto corner = [&](int i) { return load(&mesh.vertices[face.vertices[i]]).position; };
    leaves.nodes[leaf] = {leaf_box(corner(0), corner(1), corner(2)), index, kNone};
  }
};

struct BoundCentres {
  Leaves leaves;
  AtomicBounds* bounds;
  u32 stride;

  LUCIDA_HD void operator()(std::size_t i) const {
    const u32 leaf = static_cast<u32>(i) * stride;
    bounds[leaves.tree_of(leaf)].grow(load(&leaves.nodes[leaf]).box.centre());
  }
};

/// Puts two zeros before each of 21 bits.
LUCIDA_HD u64 spread_bits(u64 x) {
  x = (x | x << 32) & 0x001f00000000ffffULL;
  x = (x | x << 16) & 0x001f0000ff0000ffULL;
  x = (x | x << 8) & 0x100f00f00f00f00fULL;
  x = (x | x << 4) & 0x10c30c30c30c30c3ULL;
  return (x | x << 2) & 0x1249249249249249ULL;
}

/// A leaf's tree, then as much of its place on that tree's Morton curve as fits.
struct MakeKey {
  Leaves leaves;
  const AtomicBounds* bounds;
  u32 tree_shift;
  SortArrays arrays;

  LUCIDA_HD void operator()(std::size_t leaf) const {
    const u32 tree = leaves.tree_of(leaf);
    const Bounds box = bounds[tree].bounds();
    const vec3 place = (load(&leaves.nodes[leaf]).box.centre() - box.lo) / max_component(box.extent());
    u64 curve = 0;
    for (int axis = 0; axis < 3; ++axis) {
      curve |= spread_bits(static_cast<u32>(fminf(fmaxf(place[axis], 0.0F), kOneMinusEpsilon) * 0x1p21F))
               << axis;
    }
    arrays.keys[leaf] = u64{tree} << tree_shift | curve >> (63 - tree_shift);
    arrays.values[leaf] = static_cast<u32>(leaf);
  }
};

__global__ void __launch_bounds__(kClusterBlock)
    cluster_leaves(const __grid_constant__ Clustering clustering) {
  constexpr u32 kAll = 0xffffffffU;
  __shared__ alignas(Workbench) std::byte benches[kClusterBlock / kLanes][sizeof(Workbench)];
  Workbench& bench = *reinterpret_cast<Workbench*>(benches[threadIdx.x / kLanes]);
  const u32 leaf = blockIdx.x * kClusterBlock + threadIdx.x;
  Clustering::Climb climb{};
  if (leaf < clustering.bvhs.first_inner) climb = clustering.start(leaf);
  while (__any_sync(kAll, climb.going)) {
    const u32 target = climb.going ? clustering.rise(climb) : 0;
    __syncwarp();
    for (u32 waiting = __ballot_sync(kAll, target > 0); waiting != 0; waiting &= waiting - 1) {
      const auto from_lane = [&](u32 value) { return __shfl_sync(kAll, value, __ffs(waiting) - 1); };
      const LeafRange range{from_lane(climb.range.first), from_lane(climb.range.middle),
                            from_lane(climb.range.end)};
      clustering.reduce(range, from_lane(target), bench);
    }
  }
}

void cluster(const Device& device, const Clustering& clustering) {
  const u32 leaves = clustering.bvhs.first_inner;
  if (device.is_cuda()) {
    cluster_leaves<<<ceil_div(leaves, kClusterBlock), kClusterBlock, 0, device.stream()>>>(clustering);
    return check_launch("cluster_leaves");
  }
  parallel_ranges(leaves, [&](std::size_t begin, std::size_t end) {
    Workbench bench{};
    for (std::size_t leaf = begin; leaf < end; ++leaf) {
      for (Clustering::Climb climb = clustering.start(leaf); climb.going;) {
        if (const u32 target = clustering.rise(climb); target > 0)
          clustering.reduce(climb.range, target, bench);
      }
    }
  });
}

struct ClearMeeting {
  u32* meetings;

  LUCIDA_HD void operator()(std::size_t gap) const { meetings[gap] = kNone; }
};

struct DraftRoot {
  const u32* starts;
  const u32* subtrees;
  NodeDraft* drafts;

  LUCIDA_HD void operator()(std::size_t tree) const {
    drafts[tree].binary = starts[tree] < starts[tree + 1] ? subtrees[starts[tree]] : kNone;
  }
};

/// Holds all that a build needs for a while in one allocation, since each would cost as much as a kernel.
class Builder {
 public:
  Builder(const Device& device, const std::vector<u32>& starts)
      : device_(device), trees_(static_cast<u32>(starts.size() - 1)), count_(starts.back()) {
    memory_ = {device, lay_out(nullptr)};
    lay_out(memory_.data());
    copy(device, View<u32>{starts_, starts.size()}, {starts.data(), starts.size()});
  }

  /// To be written before build().
  Leaves leaves() const { return {binary_.nodes, starts_, trees_}; }

  WideBvhSet build() {
    std::optional<WideBvhSet> bvhs = attempt(false);
    if (!bvhs) bvhs = attempt(true);
    return std::move(*bvhs);
  }

 private:
  /// Returns the bytes that it takes.
  std::size_t lay_out(std::byte* base) {
    std::size_t used = 0;
    const auto take = [&]<class T>(T*& array, std::size_t count) {
      if (base != nullptr) array = reinterpret_cast<T*>(base + used);
      used += ceil_div<std::size_t>(count * sizeof(T), 256) * 256;
    };
    const std::size_t count = count_;
    binary_.first_inner = count_;
    take(binary_.nodes, 2 * count);
    take(binary_.plans, count);
    take(starts_, trees_ + 1);
    take(centres_, trees_);
    take(inner_nodes_, 1);
    take(arrays_.values, count);
    take(arrays_.spare_values, count);
    // The drafts come once the keys have served.
    const std::size_t before_keys = used;
    take(drafts_, count + trees_);
    const std::size_t after_drafts = std::exchange(used, before_keys);
    take(arrays_.keys, count);
    take(arrays_.spare_keys, count);
    take(sort_scratch_, sort_scratch_bytes(device_, count_));
    return std::max(used, after_drafts);
  }

  std::optional<WideBvhSet> attempt(bool balanced) {
    SortArrays sorted = arrays_;
    if (count_ > 0) {
      const u32 tree_shift = 63 - std::bit_width(trees_ - 1);
      sorted = sort_leaves(tree_shift);
      launch(device_, count_, ClearMeeting{sorted.spare_values});
      set_bytes(device_, View<u32>{inner_nodes_, 1}, 0);
      cluster(device_, {binary_, sorted.keys, tree_shift, starts_, sorted.values, sorted.spare_values,
                        inner_nodes_, balanced});
    }
    launch(device_, trees_, DraftRoot{starts_, sorted.values, drafts_});
    return collapse(device_, binary_, trees_, count_, drafts_, nullptr);
  }

  SortArrays sort_leaves(u32 tree_shift) {
    set_bytes(device_, View<AtomicBounds>{centres_, trees_}, 0);
    // After a sample of the leaves, few of the rest need an atomic operation.
    for (const u32 stride : {251U, 1U})
      launch(device_, ceil_div(count_, stride), BoundCentres{leaves(), centres_, stride});
    launch(device_, count_, MakeKey{leaves(), centres_, tree_shift, arrays_});
    return sort_pairs(device_, arrays_, count_, sort_scratch_);
  }

  Device device_;
  u32 trees_;
  u32 count_;
  Buffer<std::byte> memory_;
  BinaryBvhSet binary_{};
  u32* starts_ = nullptr;
  AtomicBounds* centres_ = nullptr;
  u32* inner_nodes_ = nullptr;
  SortArrays arrays_{};
  std::byte* sort_scratch_ = nullptr;
  NodeDraft* drafts_ = nullptr;
};

}  // namespace

WideBvhSet build_hploc(const Device& device, MeshView mesh, std::span<const FaceRange> ranges, u32 mask) {
  std::vector<u32> starts{0};
  for (const FaceRange range : ranges) starts.push_back(starts.back() + range.count);
  const Buffer<FaceRange> device_ranges(device, ranges);
  Builder builder(device, starts);
  launch(device, starts.back(), BoundFace{builder.leaves(), mesh, device_ranges.data()});
  WideBvhSet bvhs = builder.build();
  fill_leaves(device, bvhs, mesh, mask);
  return bvhs;
}

WideBvhSet build_hploc(const Device& device, const std::vector<u32>& starts,
                       const std::function<void(BinaryNode*)>& write_leaves) {
  Builder builder(device, starts);
  write_leaves(builder.leaves().nodes);
  return builder.build();
}

WideBvhSet build_hploc(const Device& device, std::span<const BinaryNode> leaves) {
  return build_hploc(device, {0, static_cast<u32>(leaves.size())}, [&](BinaryNode* to) {
    copy(device, View<BinaryNode>{to, leaves.size()}, {leaves.data(), leaves.size()});
  });
}

}  // namespace lucida::kernels
