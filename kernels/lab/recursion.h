// A branching recursion, run without a call stack. With h the lowbias32 hash:
//   f(t, 0) = h(t * 0x47a92f)
//   f(t, d) = h((f(h(t * 10086), d - 1) + f(h(t * 5201314), d - 1)) * 0x47a92f)
#pragma once

#include <memory>

#include "kernels/exec/buffer.h"
#include "kernels/lab/variant.h"

struct CUgraphExec_st;

namespace lucida::lab {

constexpr int kMostThreadLevels = 7;

/// f(input, levels - 1), a tree of 2^levels - 1 calls.
struct Recursion {
  u32 input = 5;
  int levels = 20;
};

u32 recurse(Recursion r);

/// Holds every call of the tree, and fills it with a launch a level: arguments down, then values up.
class LevelTree {
 public:
  static double bytes(Recursion r);
  LevelTree(const Device& device, Recursion r);

  Launched run();
  /// The same launches, recorded on the first call and handed to the GPU as one. CUDA only.
  Launched run_as_graph();
  /// Where the answer appears, in the device's memory.
  View<u32> root() const { return {nodes_.data() + 1, 1}; }

 private:
  Device device_;
  Recursion recursion_;
  /// Level k starts at 2^k. A node holds its argument, and later its value.
  Buffer<u32> nodes_;
  std::shared_ptr<CUgraphExec_st> graph_;
  Launched recorded_;
};

/// Gives each thread a subtree of `thread_levels` in registers, and each block the eight levels above that.
/// Only one value a block reaches memory. CUDA only.
class Subtrees {
 public:
  Subtrees(const Device& device, Recursion r, int thread_levels);

  Launched run();
  View<u32> root() const { return {values_.data(), 1}; }
  std::size_t bytes() const { return values_.bytes(); }

 private:
  Device device_;
  u32 input_;
  /// The tree's depth, split from the leaves up.
  int thread_depth_, block_depth_, grid_depth_;
  Buffer<u32> values_;
};

}  // namespace lucida::lab
