// The largest model that Lucida opens. Each limit is checked before the memory that it guards is taken.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::io {

struct Limits {
  u64 file_bytes = u64{32} << 30U;
  /// As stored: an instanced mesh counts once.
  u64 triangles = 200'000'000;
  u64 instances = u64{1} << 24U;
  /// Of all textures together, at four bytes each. A deeper texel counts as several.
  u64 texels = u64{1} << 32U;
  /// Of nodes, and of JSON values.
  u64 depth = 4096;
  /// Compression, and references to the same data, let a small file ask for any amount of memory and time.
  /// A model may unpack to `unpacked_bytes` plus `expansion` times the size of its files.
  u64 unpacked_bytes = u64{1} << 30U;
  u64 expansion = 256;
};

}  // namespace lucida::io
