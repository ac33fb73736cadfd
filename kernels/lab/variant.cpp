#include "kernels/lab/variant.h"

#include <algorithm>

#include "kernels/exec/check.h"

namespace lucida::lab {
namespace {

int threads_per_multiprocessor(const Device& device) {
  int threads = 0;
  LUCIDA_CUDA(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, device.ordinal()));
  return threads;
}

}  // namespace

std::optional<KernelUse> kernel_use(const Device& device, const Launched& launched) {
  if (launched.kernel == nullptr) return std::nullopt;
  cudaFuncAttributes attributes{};
  LUCIDA_CUDA(cudaFuncGetAttributes(&attributes, launched.kernel));
  int blocks = 0;
  LUCIDA_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, launched.kernel, static_cast<int>(launched.block), launched.shared_bytes));
  const double threads = blocks * ceil_div(launched.block, kWarp) * kWarp;
  return KernelUse{attributes.numRegs, threads / threads_per_multiprocessor(device)};
}

std::size_t LaunchShape::striding(const Device& device, std::size_t count, unsigned waves) const {
  if (blocks != 0) return blocks;
  if (!device.is_cuda()) return 1;
  const std::size_t resident = device.processors() * (threads_per_multiprocessor(device) / block);
  return std::min(covering(count), resident * waves);
}

}  // namespace lucida::lab
