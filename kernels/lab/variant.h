// What every lab kernel offers its demo: a list of named ways to compute the same thing.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "kernels/core/view.h"
#include "kernels/exec/device.h"

namespace lucida::lab {

constexpr unsigned kWarp = 32;
constexpr unsigned kWholeWarp = 0xffffffffU;

/// The kernel that did a variant's work, if it is one of ours.
struct Launched {
  const void* kernel = nullptr;
  unsigned block = 0;
  std::size_t shared_bytes = 0;
  std::size_t blocks = 0;
};

struct KernelUse {
  int registers = 0;
  /// Resident threads over the most that a multiprocessor can hold.
  double occupancy = 0;
};

std::optional<KernelUse> kernel_use(const Device& device, const Launched& launched);

enum class RunsOn { kCpu, kCuda, kEither };

template <class Args>
struct Variant {
  const char* name;
  RunsOn runs_on;
  /// Queues the work on the device's stream.
  Launched (*run)(const Device&, const Args&);
  /// What it changes from the variant before it.
  const char* idea;
};

template <class Args>
using Variants = std::span<const Variant<Args>>;

inline bool can_run(RunsOn runs_on, const Device& device) {
  return runs_on != (device.is_cuda() ? RunsOn::kCpu : RunsOn::kCuda);
}

struct LaunchShape {
  unsigned block = 256;
  /// Blocks of a grid-stride loop; 0 picks a number that suits the GPU.
  unsigned blocks = 0;

  /// Blocks that give each of `count` items its own thread. Never 0, which CUDA refuses.
  std::size_t covering(std::size_t count) const { return count == 0 ? 1 : (count - 1) / block + 1; }
  /// Blocks of a grid-stride loop over `count` items. If picked here, they fill the GPU `waves` times.
  std::size_t striding(const Device& device, std::size_t count, unsigned waves) const;
};

}  // namespace lucida::lab
