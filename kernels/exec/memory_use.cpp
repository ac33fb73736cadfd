#include "kernels/exec/memory_use.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/faults.h"
#include "kernels/exec/properties.h"

namespace lucida {
namespace {

std::atomic<std::size_t>& tally(bool cuda) {
  static std::array<std::atomic<std::size_t>, 2> bytes{};
  return bytes[cuda ? 1 : 0];
}

/// Those of the GPUs, or of the CPU. The mutex is held through each allocation, so that a Scratch cannot take
/// back what it has just given up.
struct ScratchList {
  std::recursive_mutex mutex;
  std::vector<Scratch*> all;
};

ScratchList& scratch_list(const Device& device) {
  static std::array<ScratchList, 2> lists;
  return lists[device.is_cuda() ? 1 : 0];
}

}  // namespace

std::size_t allocated_bytes(const Device& device) { return tally(device.is_cuda()); }

std::size_t process_bytes(const Device& device) {
  // A context is mostly the stacks and the saved state of as many threads as can be resident.
  constexpr std::size_t kContextBytes = std::size_t{128} << 20;
  constexpr std::size_t kContextBytesPerProcessor = std::size_t{3900} << 10;
  const std::size_t context = kContextBytes + kContextBytesPerProcessor * device.processors();
  return allocated_bytes(device) + (device.is_cuda() ? context : 0);
}

void allocate_counted(const Device& device, std::size_t bytes, const std::function<bool()>& allocate) {
  ScratchList& list = scratch_list(device);
  const std::scoped_lock lock(list.mutex);
  for (Scratch* scratch : list.all) {
    if (scratch->limit_ != 0 && process_bytes(device) + bytes > scratch->limit_) scratch->give_way();
  }
  const auto allocated = [&] { return !memory_fault_injected(device) && allocate(); };
  if (!allocated()) {
    for (Scratch* scratch : list.all) scratch->give_way();
    if (!allocated()) {
      throw OutOfMemory(formatted("{:.0f} MB do not fit in the free memory of {}",
                                  static_cast<double>(bytes) / 1e6, device.id()));
    }
  }
  tally(device.is_cuda()) += bytes;
}

void count_freed(bool cuda, std::size_t bytes) { tally(cuda) -= bytes; }

Scratch::Scratch(Device device) : device_(std::move(device)) {
  ScratchList& list = scratch_list(device_);
  const std::scoped_lock lock(list.mutex);
  list.all.push_back(this);
}

Scratch::~Scratch() {
  ScratchList& list = scratch_list(device_);
  const std::scoped_lock lock(list.mutex);
  std::erase(list.all, this);
}

Scratch::Lease Scratch::lease(const Needs& needs) {
  const std::scoped_lock lock(scratch_list(device_).mutex);
  limit_ = needs.limit;
  fit(needs);
  return {memory_.view(), std::unique_lock(in_use_)};
}

void Scratch::fit(const Needs& needs) {
  const std::size_t held = memory_.bytes();
  const std::size_t others = process_bytes(device_) - held;
  const std::size_t floor = std::max(needs.least, needs.modest);
  const std::size_t left = needs.limit == 0 ? SIZE_MAX : needs.limit - std::min(others, needs.limit);
  const bool usable = held >= needs.least && held <= std::max(left, floor);
  // Allocating takes milliseconds, so a little more is not worth it.
  const auto serves = [&](std::size_t bytes) { return usable && bytes <= held + held / 8; };
  // It stays a little below the limit, so that small things can grow without taking it away each time.
  std::size_t bytes = std::min(needs.wanted, std::max(left - left / 64, floor));
  if (serves(bytes)) return;
  // A third of the free memory is left to the desktop, and to code that the driver has yet to load.
  bytes = std::min(bytes, (free_memory(device_) + held) / 3 * 2);
  if (serves(bytes)) return;

  memory_ = {};
  for (;; bytes /= 2) {
    try {
      memory_ = Buffer<std::byte>(device_, std::max(bytes, needs.least));
      return;
    } catch (const OutOfMemory&) {
      if (bytes <= needs.least) throw;
    }
  }
}

void Scratch::give_way() {
  const std::scoped_lock lock(in_use_);
  memory_ = {};
}

}  // namespace lucida
