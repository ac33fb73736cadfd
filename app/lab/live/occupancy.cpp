#include "app/lab/live/occupancy.h"

#include <climits>

#include <cuda_occupancy.h>

#include "kernels/core/format.h"
#include "kernels/exec/check.h"
#include "kernels/lab/variant.h"

namespace lucida::lab::live {

std::vector<std::string> Occupancy::limiting_resources() const {
  std::vector<std::string> resources;
  for (const Limit& limit : limits) {
    if (share < 1 && limit.blocks == blocks) resources.push_back(limit.resource);
  }
  return resources;
}

std::string Occupancy::limited_by() const {
  std::string names;
  for (const std::string& resource : limiting_resources()) names += (names.empty() ? "" : " and ") + resource;
  return names;
}

TargetGpu target_of(const Device& device) {
  if (!device.is_cuda()) return {};
  cudaDeviceProp gpu{};
  LUCIDA_CUDA(cudaGetDeviceProperties(&gpu, device.ordinal()));
  return {gpu.name,
          10 * gpu.major + gpu.minor,
          gpu.maxThreadsPerMultiProcessor,
          gpu.regsPerMultiprocessor,
          gpu.sharedMemPerMultiprocessor,
          gpu.sharedMemPerBlockOptin,
          gpu.reservedSharedMemPerBlock};
}

Occupancy occupancy_on(const TargetGpu& gpu, const Resources& resources, unsigned threads_per_block) {
  cudaOccDeviceProp device;
  device.computeMajor = gpu.architecture / 10;
  device.computeMinor = gpu.architecture % 10;
  device.numSms = 1;
  device.warpSize = kWarp;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = gpu.threads_per_multiprocessor;
  device.regsPerBlock = device.regsPerMultiprocessor = gpu.registers_per_multiprocessor;
  device.sharedMemPerBlock = device.sharedMemPerBlockOptin = gpu.shared_per_block;
  device.sharedMemPerMultiprocessor = gpu.shared_per_multiprocessor;
  device.reservedSharedMemPerBlock = gpu.reserved_shared_per_block;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = device.maxThreadsPerBlock;
  kernel.numRegs = resources.registers;
  kernel.sharedSizeBytes = resources.shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state,
                                              static_cast<int>(threads_per_block), 0) != CUDA_OCC_SUCCESS)
    throw Error(formatted("this version of CUDA cannot work out occupancy on the {}", gpu.name));

  const int blocks = result.activeBlocksPerMultiprocessor;
  const double threads = blocks * ceil_div(threads_per_block, kWarp) * kWarp;
  Occupancy occupancy{threads_per_block, blocks, threads / gpu.threads_per_multiprocessor};
  occupancy.limits = {{"threads", result.blockLimitWarps}, {"registers", result.blockLimitRegs}};
  if (resources.shared_bytes > 0) occupancy.limits.push_back({"shared memory", result.blockLimitSharedMem});
  occupancy.limits.push_back({"block slots", result.blockLimitBlocks});
  return occupancy;
}

}  // namespace lucida::lab::live
