#include <atomic>
#include <numeric>

#include "kernels/exec/parallel.h"
#include "kernels/lab/block_sum.cuh"
#include "kernels/lab/reduction.h"

namespace lucida::lab {
namespace {

using Input = View<const float>;
/// Writes one sum a block.
using BlockKernel = void (*)(Input, float*);

Launched reduction_on_cpu(const Device&, const Reduction& r) {
  std::atomic<float> total = 0;
  parallel_ranges(r.in.size, [&](std::size_t begin, std::size_t end) {
    total += std::reduce(r.in.data + begin, r.in.data + end);
  });
  *r.sum.data() = total;
  return {};
}

__device__ float element(Input in, std::size_t i) { return i < in.size ? in[i] : 0; }

__global__ void neighbouring_pairs(Input in, float* partial) {
  __shared__ float cell[kLargestBlock];
  cell[threadIdx.x] = element(in, thread_index());
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    // The working threads are scattered, so every warp runs with most of its lanes idle.
    if (threadIdx.x % (2 * gap) == 0) cell[threadIdx.x] += cell[threadIdx.x + gap];
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = cell[0];
}

__global__ void sequential_addressing(Input in, float* partial) {
  const float sum = tree_sum(element(in, thread_index()));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void two_a_thread(Input in, float* partial) {
  const float sum = tree_sum(element(in, thread_index()) + element(in, thread_index() + thread_count()));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

/// Blocks cannot wait for each other, so the kernel runs again on its own sums until one is left.
template <BlockKernel kKernel, unsigned kPerThread>
Launched in_passes(const Device& device, const Reduction& r) {
  Input in = r.in;
  float* out = r.partial.data();
  float* spare = r.next_partial.data();
  while (true) {
    const Grid grid{r.shape.covering(ceil_div<std::size_t>(in.size, kPerThread)), r.shape.block};
    if (grid.blocks == 1) return launch_kernel(device, kKernel, grid, in, r.sum.data());
    launch_kernel(device, kKernel, grid, in, out);
    in = {out, grid.blocks};
    std::swap(out, spare);
  }
}

__device__ float strided_sum(Input in) {
  float sum = 0;
  for (std::size_t i = thread_index(); i < in.size; i += thread_count()) sum += in[i];
  return sum;
}

__global__ void many_a_thread(Input in, float* partial) {
  const float sum = tree_sum(strided_sum(in));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void warp_shuffles(Input in, float* partial) {
  const float sum = shuffle_sum(strided_sum(in));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__device__ float strided_sum_by_fours(Input in) {
  float sum = element(in, in.size / 4 * 4 + thread_index());  // up to three are left over
#pragma unroll 4
  for (std::size_t i = thread_index(); i < in.size / 4; i += thread_count()) {
    const float4 v = reinterpret_cast<const float4*>(in.data)[i];
    sum += (v.x + v.y) + (v.z + v.w);
  }
  return sum;
}

__global__ void vector_loads(Input in, float* partial) {
  const float sum = shuffle_sum(strided_sum_by_fours(in));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

/// A grid that only fills the GPU leaves so few sums that the host can add them.
template <BlockKernel kKernel>
Launched finish_on_host(const Device& device, const Reduction& r) {
  const Launched launched = launch_kernel(device, kKernel, {r.blocks, r.shape.block}, r.in, r.partial.data());
  copy(device, r.host_partial.view(), {r.partial.data(), r.blocks});
  device.synchronize();
  *r.sum.data() = std::reduce(r.host_partial.data(), r.host_partial.data() + r.blocks);
  return launched;
}

__global__ void last_block_finishes(Input in, float* partial, u32* blocks_done, float* total) {
  float sum = shuffle_sum(strided_sum_by_fours(in));
  bool last = false;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();                                                // whoever sees the count must see the sum
    last = atomicInc(blocks_done, gridDim.x - 1) == gridDim.x - 1;  // wraps to 0 for the next launch
    __threadfence();
  }
  if (!__syncthreads_or(last)) return;
  sum = 0;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) sum += partial[i];
  sum = shuffle_sum(sum);
  if (threadIdx.x == 0) *total = sum;
}

Launched one_pass(const Device& device, const Reduction& r) {
  return launch_kernel(device, last_block_finishes, {r.blocks, r.shape.block}, r.in, r.partial.data(),
                       r.blocks_done.data(), r.sum.data());
}

}  // namespace

Reduction::Reduction(const Device& device, View<const float> values, LaunchShape launch_shape)
    : in(values),
      shape(launch_shape),
      blocks(shape.striding(device, in.size, 1)),
      partial(device, std::max(blocks, shape.covering(in.size))),
      next_partial(device, shape.covering(partial.size())),
      host_partial(device, blocks),
      blocks_done(device, 1),
      cub_scratch(device, device.is_cuda() ? cub_scratch_bytes(in.size) : 0),
      sum(device, 1) {
  blocks_done.zero();
}

Variants<Reduction> reduction_variants() {
  static constexpr Variant<Reduction> kVariants[] = {
      {"cpu", RunsOn::kCpu, reduction_on_cpu, "a loop on all cores"},
      {"neighbouring pairs", RunsOn::kCuda, in_passes<neighbouring_pairs, 1>, "a tree in shared memory"},
      {"sequential addressing", RunsOn::kCuda, in_passes<sequential_addressing, 1>,
       "whole warps work or rest"},
      {"two a thread", RunsOn::kCuda, in_passes<two_a_thread, 2>, "the first addition is done on loading"},
      {"host finish", RunsOn::kCuda, finish_on_host<many_a_thread>, "many a thread; the host adds the rest"},
      {"warp shuffles", RunsOn::kCuda, finish_on_host<warp_shuffles>, "the tree moves to registers"},
      {"vector loads", RunsOn::kCuda, finish_on_host<vector_loads>, "16 bytes a load"},
      {"one pass", RunsOn::kCuda, one_pass, "the last block adds the rest"},
      {"cub", RunsOn::kCuda, cub_sum, "NVIDIA's cub::DeviceReduce::Sum"},
  };
  return kVariants;
}

}  // namespace lucida::lab
