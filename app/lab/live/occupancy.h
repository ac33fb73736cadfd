// What a kernel takes of a multiprocessor, and so how many of its blocks fit on one.
#pragma once

#include <string>
#include <vector>

#include "kernels/exec/device.h"

namespace lucida::lab::live {

/// As ptxas reports them.
struct Resources {
  /// These four are a thread's.
  int registers = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int stack_bytes = 0;
  /// A block's, with what @shared adds.
  int shared_bytes = 0;
};

struct Occupancy {
  struct Limit {
    /// "threads", "registers", "shared memory" or "block slots".
    std::string resource;
    /// That it leaves room for.
    int blocks = 0;
  };

  unsigned threads_per_block = 0;
  /// On a multiprocessor at once: the least of the limits.
  int blocks = 0;
  /// Their warps over the most that it can hold.
  double share = 0;
  std::vector<Limit> limits;

  /// The resources that allow no more blocks; empty if every warp's place is taken.
  std::vector<std::string> limiting_resources() const;
  /// The same in words.
  std::string limited_by() const;
};

/// The facts of a GPU that compiling for it needs. The defaults are the H100's, which stands in for none.
struct TargetGpu {
  std::string name = "NVIDIA H100";
  int architecture = 90;
  int threads_per_multiprocessor = 2048;
  int registers_per_multiprocessor = 65536;
  std::size_t shared_per_multiprocessor = 233472;
  std::size_t shared_per_block = 232448;
  std::size_t reserved_shared_per_block = 1024;
};

TargetGpu target_of(const Device& device);
/// The theoretical one, by NVIDIA's calculator.
Occupancy occupancy_on(const TargetGpu& gpu, const Resources& resources, unsigned threads_per_block);

}  // namespace lucida::lab::live
