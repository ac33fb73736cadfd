// What an access pattern costs: gathers, transposes, and reads from each kind of memory.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/lab/variant.h"

namespace lucida::lab {

/// out[i] = in[offset + i * stride].
struct Gather {
  const float* in;
  View<float> out;
  std::size_t offset;
  std::size_t stride;
};

Launched gather(const Device& device, const Gather& g);

/// `in` has `height` rows of `width`; `out` gets `width` rows of `height`.
struct Transpose {
  const float* in;
  float* out;
  std::size_t width;
  std::size_t height;
};

Variants<Transpose> transpose_variants();

constexpr u32 kTableSize = 256;
constexpr u32 kTableReads = 128;
/// Entries from one of a thread's reads to the next.
constexpr u32 kTableStep = 33;

/// One small table in a GPU's global, constant and texture memory. Entry i is random_word(i, 1).
class LookupTable {
 public:
  explicit LookupTable(const Device& device);
  LookupTable(const LookupTable&) = delete;
  LookupTable& operator=(const LookupTable&) = delete;
  ~LookupTable();

  const u32* global() const { return entries_.data(); }
  u64 texture() const { return texture_; }

 private:
  Buffer<u32> entries_;
  u64 texture_ = 0;
};

/// out[i] is the sum of kTableReads entries, starting at random_word(i / sharing, 2) and wrapping round.
struct Lookup {
  const LookupTable* table;
  View<u32> out;
  /// Threads in a row that read the same entries: 32 for a whole warp, 1 for none.
  u32 sharing;
};

Variants<Lookup> lookup_variants();

}  // namespace lucida::lab
