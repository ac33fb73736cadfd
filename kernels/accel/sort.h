// Sorts keys with their values, on either back end.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/exec/device.h"

namespace lucida::kernels {

/// The keys and values, and as much room again for each.
struct SortArrays {
  std::uint64_t* keys;
  std::uint32_t* values;
  std::uint64_t* spare_keys;
  std::uint32_t* spare_values;
};

/// Queues a stable sort. Returns the same four arrays, with the sorted ones first. `scratch` holds
/// sort_scratch_bytes().
SortArrays sort_pairs(const Device& device, SortArrays arrays, std::uint32_t count, std::byte* scratch);
std::size_t sort_scratch_bytes(const Device& device, std::uint32_t count);

}  // namespace lucida::kernels
