// The sum of an array of floats, from a naive tree in shared memory to a single pass.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/lab/pinned.h"
#include "kernels/lab/variant.h"

namespace lucida::lab {

/// An array to add up, and the scratch memory of every variant.
struct Reduction {
  /// `values` is aligned to 16 bytes, and the block's size is a power of two from 32 to 1024.
  Reduction(const Device& device, View<const float> values, LaunchShape launch_shape);

  View<const float> in;
  LaunchShape shape;
  /// The grid of the variants that stride.
  std::size_t blocks;
  /// One sum a block. Passes read from one and write to the other.
  Buffer<float> partial, next_partial;
  Pinned<float> host_partial;
  Buffer<u32> blocks_done;
  Buffer<u8> cub_scratch;
  /// The answer, once the device has finished.
  Pinned<float> sum;
};

Variants<Reduction> reduction_variants();

// CUB's sum has a file of its own because its headers are slow to compile.
std::size_t cub_scratch_bytes(std::size_t count);
Launched cub_sum(const Device& device, const Reduction& r);

}  // namespace lucida::lab
