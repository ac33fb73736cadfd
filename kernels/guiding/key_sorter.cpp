#include "kernels/guiding/key_sorter.h"

#include <tbb/parallel_sort.h>

#include "kernels/accel/sort.h"

namespace lucida::kernels {

u64* KeySorter::reserve(const Device& device, u32 most) {
  keys_.reserve(device, most);
  if (device.is_cuda()) {
    spare_keys_.reserve(device, most);
    values_.reserve(device, 2 * std::size_t{most});
    scratch_.reserve(device, sort_scratch_bytes(device, most));
  }
  return keys_.data();
}

View<const u64> KeySorter::sort(u32 count) {
  if (!keys_.device().is_cuda()) {
    tbb::parallel_sort(keys_.data(), keys_.data() + count);
    return {keys_.data(), count};
  }
  const SortArrays arrays{keys_.data(), values_.data(), spare_keys_.data(),
                          values_.data() + values_.size() / 2};
  return {sort_pairs(keys_.device(), arrays, count, scratch_.data()).keys, count};
}

}  // namespace lucida::kernels
