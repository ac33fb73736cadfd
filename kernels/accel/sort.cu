#include <algorithm>
#include <tuple>
#include <vector>

#include <cub/device/device_radix_sort.cuh>

#include "kernels/accel/sort.h"
#include "kernels/exec/check.h"

namespace lucida::kernels {
namespace {

/// Without `scratch`, it only sets `bytes`.
SortArrays sort_on_gpu(const Device& device, SortArrays arrays, std::uint32_t count, std::byte* scratch,
                       std::size_t& bytes) {
  cub::DoubleBuffer<std::uint64_t> keys(arrays.keys, arrays.spare_keys);
  cub::DoubleBuffer<std::uint32_t> values(arrays.values, arrays.spare_values);
  LUCIDA_CUDA(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, count, 0, 64, device.stream()));
  return {keys.Current(), values.Current(), keys.Alternate(), values.Alternate()};
}

}  // namespace

std::size_t sort_scratch_bytes(const Device& device, std::uint32_t count) {
  std::size_t bytes = 0;
  if (device.is_cuda()) sort_on_gpu(device, {}, count, nullptr, bytes);
  return bytes;
}

SortArrays sort_pairs(const Device& device, SortArrays arrays, std::uint32_t count, std::byte* scratch) {
  if (device.is_cuda()) {
    std::size_t bytes = sort_scratch_bytes(device, count);
    return sort_on_gpu(device, arrays, count, scratch, bytes);
  }
  std::vector<std::pair<std::uint64_t, std::uint32_t>> pairs(count);
  for (std::uint32_t i = 0; i < count; ++i) pairs[i] = {arrays.keys[i], arrays.values[i]};
  std::ranges::stable_sort(pairs, {}, [](const auto& pair) { return pair.first; });
  for (std::uint32_t i = 0; i < count; ++i) std::tie(arrays.keys[i], arrays.values[i]) = pairs[i];
  return arrays;
}

}  // namespace lucida::kernels
