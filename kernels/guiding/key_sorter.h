// Sorts distinct 64-bit keys, on either back end.
#pragma once

#include "kernels/core/vec.h"
#include "kernels/exec/buffer.h"

namespace lucida::kernels {

class KeySorter {
 public:
  /// Where to put up to `most` keys.
  u64* reserve(const Device& device, u32 most);
  /// Queues the sort of the first `count`. The result lasts until the next call.
  View<const u64> sort(u32 count);

 private:
  Buffer<u64> keys_;
  Buffer<u64> spare_keys_;
  /// The GPU's sort moves a value with each key.
  Buffer<u32> values_;
  Buffer<std::byte> scratch_;
};

}  // namespace lucida::kernels
