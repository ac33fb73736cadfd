// Which tiles of a frame get more than one sample.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

struct SampleMap {
  /// All of the film's, as Batch takes them. One that the film does not fill comes last.
  const u32* tiles = nullptr;
  /// So many of them, from the first and never all, get `samples`, which is a power of two.
  u32 chosen = 0;
  u32 samples = 1;
};

}  // namespace lucida::kernels
