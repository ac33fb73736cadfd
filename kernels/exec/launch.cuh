// Runs one function object once per index, on either back end.
#pragma once

#include "kernels/core/vec.h"
#include "kernels/exec/check.h"
#include "kernels/exec/device.h"
#include "kernels/exec/parallel.h"

namespace lucida {

namespace detail {

template <class Body>
__global__ void for_each_index(std::size_t count, Body body) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) body(i);
}

}  // namespace detail

/// Calls body(i) for every i below count: queued on a GPU's stream, finished on return on the CPU.
/// Body is a struct with a LUCIDA_HD call operator; nvcc's host-device lambdas are slow on the host.
template <class Body>
void launch(const Device& device, std::size_t count, const Body& body) {
  if (!device.is_cuda()) return parallel_for(count, body);
  if (count == 0) return;
  constexpr unsigned kBlock = 256;
  const auto blocks = static_cast<unsigned>(ceil_div<std::size_t>(count, kBlock));
  detail::for_each_index<<<blocks, kBlock, 0, device.stream()>>>(count, body);
  check_launch("for_each_index");
}

}  // namespace lucida
