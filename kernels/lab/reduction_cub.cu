#include <cub/device/device_reduce.cuh>

#include "kernels/lab/reduction.h"

namespace lucida::lab {
namespace {

std::size_t sum(void* scratch, std::size_t bytes, View<const float> in, float* out, cudaStream_t stream) {
  LUCIDA_CUDA(cub::DeviceReduce::Sum(scratch, bytes, in.data, out, in.size, stream));
  return bytes;
}

}  // namespace

std::size_t cub_scratch_bytes(std::size_t count) {
  return sum(nullptr, 0, {nullptr, count}, nullptr, nullptr);
}

Launched cub_sum(const Device& device, const Reduction& r) {
  sum(r.cub_scratch.data(), r.cub_scratch.size(), r.in, r.sum.data(), device.stream());
  return {};
}

}  // namespace lucida::lab
