#include <algorithm>

#include "kernels/core/hash.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/recursion.h"

namespace lucida::lab {
namespace {

LUCIDA_HD u32 child(u32 t, bool right) { return hash32(t * (right ? 5201314U : 10086U)); }
LUCIDA_HD u32 leaf(u32 t) { return hash32(t * 0x47a92fU); }
LUCIDA_HD u32 combine(u32 left, u32 right) { return hash32((left + right) * 0x47a92fU); }

u32 f(u32 t, int depth) {
  return depth == 0 ? leaf(t) : combine(f(child(t, false), depth - 1), f(child(t, true), depth - 1));
}

// Level by level. A level of `width` nodes starts at nodes[width]. Its left children fill the first half of
// the next level and its right children the second, so every access is coalesced.

struct PushDown {
  u32* nodes;
  std::size_t width;
  u32 input;
  LUCIDA_HD void operator()(std::size_t i) const {
    nodes[width + i] = width == 1 ? input : child(nodes[width / 2 + (i & (width / 2 - 1))], i >= width / 2);
  }
};

struct GatherUp {
  u32* nodes;
  std::size_t width;
  bool leaves;
  LUCIDA_HD void operator()(std::size_t i) const {
    nodes[width + i] = leaves ? leaf(nodes[width + i]) : combine(nodes[2 * width + i], nodes[3 * width + i]);
  }
};

// Subtrees.

constexpr int kBlockDepth = 8;

/// The compiler expands this recursion into straight code, so nothing is called at run time.
template <int kDepth>
__device__ __forceinline__ u32 subtree(u32 t) {
  if constexpr (kDepth == 0) {
    return leaf(t);
  } else {
    return combine(subtree<kDepth - 1>(child(t, false)), subtree<kDepth - 1>(child(t, true)));
  }
}

/// The argument `depth` levels below t. The bits of `path`, lowest first, say where to turn.
__device__ u32 descend(u32 t, u32 path, int depth) {
  for (int level = 0; level < depth; ++level) t = child(t, path >> level & 1);
  return t;
}

/// Siblings differ in the last turn, their index's top bit, so this is a sum with sequential addressing.
__device__ u32 combine_block(u32 value) {
  __shared__ u32 cell[1 << kBlockDepth];
  cell[threadIdx.x] = value;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) cell[threadIdx.x] = combine(cell[threadIdx.x], cell[threadIdx.x + half]);
  }
  return cell[threadIdx.x];
}

template <int kThreadDepth>
__global__ void evaluate_subtrees(u32 input, int grid_depth, int block_depth, u32* values) {
  const u32 argument = descend(descend(input, blockIdx.x, grid_depth), threadIdx.x, block_depth);
  const u32 value = combine_block(subtree<kThreadDepth>(argument));
  if (threadIdx.x == 0) values[blockIdx.x] = value;
}

/// In place: the only cell that a block overwrites is one that it alone reads.
__global__ void combine_values(u32* values) {
  const u32 value = combine_block(values[blockIdx.x + threadIdx.x * gridDim.x]);
  if (threadIdx.x == 0) values[blockIdx.x] = value;
}

}  // namespace

u32 recurse(Recursion r) { return f(r.input, r.levels - 1); }

double LevelTree::bytes(Recursion r) { return std::ldexp(double{sizeof(u32)}, r.levels); }

LevelTree::LevelTree(const Device& device, Recursion r)
    : device_(device), recursion_(r), nodes_(device, std::size_t{1} << r.levels) {}

Launched LevelTree::run() {
  const std::size_t leaves = nodes_.size() / 2;
  Launched launched;
  for (std::size_t width = 1; width <= leaves; width *= 2) {
    launched = launch_each(device_, width, PushDown{nodes_.data(), width, recursion_.input});
  }
  for (std::size_t width = leaves; width > 0; width /= 2) {
    launch_each(device_, width, GatherUp{nodes_.data(), width, width == leaves});
  }
  return launched;
}

Launched LevelTree::run_as_graph() {
  if (!graph_) {
    cudaGraph_t graph = nullptr;
    LUCIDA_CUDA(cudaStreamBeginCapture(device_.stream(), cudaStreamCaptureModeThreadLocal));
    try {
      recorded_ = run();
    } catch (const Error&) {
      cudaStreamEndCapture(device_.stream(), &graph);  // or the stream would never run anything again
      throw;
    }
    LUCIDA_CUDA(cudaStreamEndCapture(device_.stream(), &graph));
    const std::shared_ptr<CUgraph_st> owner(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    LUCIDA_CUDA(cudaGraphInstantiate(&executable, graph));
    graph_.reset(executable, cudaGraphExecDestroy);
  }
  LUCIDA_CUDA(cudaGraphLaunch(graph_.get(), device_.stream()));
  return recorded_;
}

Subtrees::Subtrees(const Device& device, Recursion r, int thread_levels)
    : device_(device),
      input_(r.input),
      thread_depth_(std::min({r.levels, thread_levels, kMostThreadLevels}) - 1),
      block_depth_(std::min(r.levels - 1 - thread_depth_, kBlockDepth)),
      grid_depth_(r.levels - 1 - thread_depth_ - block_depth_),
      values_(device, std::size_t{1} << grid_depth_) {}

Launched Subtrees::run() {
  static constexpr decltype(&evaluate_subtrees<0>) kKernels[kMostThreadLevels] = {
      evaluate_subtrees<0>, evaluate_subtrees<1>, evaluate_subtrees<2>, evaluate_subtrees<3>,
      evaluate_subtrees<4>, evaluate_subtrees<5>, evaluate_subtrees<6>};
  const Launched launched =
      launch_kernel(device_, kKernels[thread_depth_], {values_.size(), 1U << block_depth_}, input_,
                    grid_depth_, block_depth_, values_.data());
  for (int depth = grid_depth_; depth > 0; depth -= kBlockDepth) {
    const int step = std::min(depth, kBlockDepth);
    launch_kernel(device_, combine_values, {std::size_t{1} << (depth - step), 1U << step}, values_.data());
  }
  return launched;
}

}  // namespace lucida::lab
