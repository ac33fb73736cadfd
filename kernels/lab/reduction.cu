#include <atomic>
#include <numeric>

#include "kernels/exec/parallel.h"
#include "kernels/lab/block_sum.cuh"
#include "kernels/lab/reduction.h"

namespace lucida::lab {
namespace {

/// Writes one sum a block.
using BlockKernel = void (*)(const float* in, size_t n, float* partial);

Launched reduction_on_cpu(const Device&, const Reduction& r) {
  std::atomic<float> total = 0;
  parallel_ranges(
      r.in.size, [&](size_t begin, size_t end) { total += std::reduce(r.in.data + begin, r.in.data + end); });
  *r.sum.data() = total;
  return {};
}

__device__ float element(const float* in, size_t n, size_t i) { return i < n ? in[i] : 0; }

// @grid n / block
__global__ void neighbouring_pairs(const float* in, size_t n, float* partial) {
  __shared__ float cell[kLargestBlock];
  float* mine = &cell[threadIdx.x];
  *mine = element(in, n, thread_index());
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    // The working threads are scattered, so every warp runs with most of its lanes idle.
    if (threadIdx.x % (2 * gap) == 0) *mine += mine[gap];
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = cell[0];
}

// @grid n / block
__global__ void sequential_addressing(const float* in, size_t n, float* partial) {
  const float sum = tree_sum(element(in, n, thread_index()));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

// @grid n / (2 * block)
__global__ void two_a_thread(const float* in, size_t n, float* partial) {
  const float sum =
      tree_sum(element(in, n, thread_index()) + element(in, n, thread_index() + thread_count()));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

/// Blocks cannot wait for each other, so the kernel runs again on its own sums until one is left.
// @finish passes
template <BlockKernel kKernel, unsigned kPerThread>
Launched in_passes(const Device& device, const Reduction& r) {
  View<const float> in = r.in;
  float* out = r.partial.data();
  float* spare = r.next_partial.data();
  Launched first;
  while (true) {
    const Grid grid{r.shape.covering(ceil_div<size_t>(in.size, kPerThread)), r.shape.block};
    if (grid.blocks == 1) out = r.sum.data();
    const Launched pass = launch_kernel(device, kKernel, grid, in.data, in.size, out);
    if (first.kernel == nullptr) first = pass;
    if (grid.blocks == 1) return first;
    in = {out, grid.blocks};
    std::swap(out, spare);
  }
}

__device__ float strided_sum(const float* in, size_t n) {
  float sum = 0;
  for (size_t i = thread_index(); i < n; i += thread_count()) sum += in[i];
  return sum;
}

__global__ void many_a_thread(const float* in, size_t n, float* partial) {
  const float sum = tree_sum(strided_sum(in, n));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void warp_shuffles(const float* in, size_t n, float* partial) {
  const float sum = shuffle_sum(strided_sum(in, n));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__device__ float strided_sum_by_fours(const float* in, size_t n) {
  float sum = element(in, n, n / 4 * 4 + thread_index());  // up to three are left over
#pragma unroll 4
  for (size_t i = thread_index(); i < n / 4; i += thread_count()) {
    const float4 v = reinterpret_cast<const float4*>(in)[i];
    sum += (v.x + v.y) + (v.z + v.w);
  }
  return sum;
}

__global__ void vector_loads(const float* in, size_t n, float* partial) {
  const float sum = shuffle_sum(strided_sum_by_fours(in, n));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

/// A grid that only fills the GPU leaves so few sums that the host can add them.
// @grid min(n / block, resident)
// @finish host
template <BlockKernel kKernel>
Launched finish_on_host(const Device& device, const Reduction& r) {
  const Grid grid{r.blocks, r.shape.block};
  const Launched launched = launch_kernel(device, kKernel, grid, r.in.data, r.in.size, r.partial.data());
  copy(device, r.host_partial.view(), {r.partial.data(), r.blocks});
  device.synchronize();
  *r.sum.data() = std::reduce(r.host_partial.data(), r.host_partial.data() + r.blocks);
  return launched;
}

__global__ void last_block_finishes(const float* in, size_t n, float* partial, unsigned* blocks_done,
                                    float* total) {
  float sum = shuffle_sum(strided_sum_by_fours(in, n));
  bool last = false;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();  // whoever sees the count must see the sum
    // The count wraps to 0 for the next launch.
    last = atomicInc(blocks_done, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  if (!__syncthreads_or(last)) return;
  sum = 0;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) sum += partial[i];
  sum = shuffle_sum(sum);
  if (threadIdx.x == 0) *total = sum;
}

// @grid min(n / block, resident)
// @finish kernel
Launched one_pass(const Device& device, const Reduction& r) {
  const Grid grid{r.blocks, r.shape.block};
  return launch_kernel(device, last_block_finishes, grid, r.in.data, r.in.size, r.partial.data(),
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
