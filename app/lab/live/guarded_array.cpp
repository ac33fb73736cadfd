#include "app/lab/live/guarded_array.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/lab/demos/memory_check.h"
#include "kernels/core/format.h"

namespace lucida::lab::live {

GuardedArray::GuardedArray(const Device& device, std::string name, std::size_t count,
                           std::size_t element_bytes, u32 number)
    : name_(std::move(name)),
      words_(count * element_bytes / sizeof(u32)),
      words_per_element_(element_bytes / sizeof(u32)),
      pattern_(0x7ffda500U + number) {
  require_memory(device, static_cast<double>(count) * static_cast<double>(element_bytes));
  memory_ = Buffer<u32>(device, words_ + 2 * kGuardWords);
  const std::vector<u32> guard(kGuardWords, pattern_);
  for (const bool after : {false, true}) copy(device, zone(after), {guard.data(), guard.size()});
  device.synchronize();
}

std::string GuardedArray::trespass() const {
  const auto count = static_cast<std::int64_t>(words_ / words_per_element_);
  for (const bool after : {true, false}) {
    std::vector<u32> words = download(memory_.device(), zone(after));
    if (words.front() == pattern_ && std::equal(words.begin() + 1, words.end(), words.begin())) continue;
    if (!after) std::ranges::reverse(words);
    const auto written = std::ranges::find_if(words, [this](u32 word) { return word != pattern_; });
    const auto distance = static_cast<std::int64_t>((written - words.begin()) / words_per_element_);
    return formatted("it wrote out of bounds, to {0}[{1}]: {0} has {2}", name_,
                     after ? count + distance : -1 - distance, counted(count, "element"));
  }
  return {};
}

}  // namespace lucida::lab::live
