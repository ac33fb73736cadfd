// A thread's place in the grid, and a checked launch.
#pragma once

#include <climits>

#include "kernels/exec/check.h"
#include "kernels/exec/parallel.h"
#include "kernels/lab/variant.h"

namespace lucida::lab {

/// It widens first: the 32-bit product wraps at 2^32 threads.
__device__ inline size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline size_t thread_count() { return size_t{gridDim.x} * blockDim.x; }

struct Grid {
  std::size_t blocks;
  dim3 block;
  std::size_t shared_bytes = 0;
};

/// kernel<<<blocks, block, shared_bytes>>>(args...) on the device's stream.
template <class... Parameters>
Launched launch_kernel(const Device& device, void (*kernel)(Parameters...), Grid grid,
                       std::type_identity_t<Parameters>... args) {
  if (grid.blocks > INT_MAX) throw Error("this size needs more than 2^31 blocks: use larger blocks");
  if (grid.blocks > 0) {
    kernel<<<static_cast<unsigned>(grid.blocks), grid.block, grid.shared_bytes, device.stream()>>>(args...);
    check_launch("a lab kernel's launch");
  }
  return {reinterpret_cast<const void*>(kernel), grid.block.x * grid.block.y, grid.shared_bytes, grid.blocks};
}

template <class Body>
__global__ void run_one_each(std::size_t count, Body body) {
  if (thread_index() < count) body(thread_index());
}

/// Calls body(i) for every i below count, on either back end.
template <class Body>
Launched launch_each(const Device& device, std::size_t count, const Body& body) {
  constexpr LaunchShape kShape;
  if (device.is_cuda()) {
    return launch_kernel(device, run_one_each<Body>, {kShape.covering(count), kShape.block}, count, body);
  }
  parallel_for(count, body);
  return {};
}

}  // namespace lucida::lab
