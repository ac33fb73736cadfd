// Makes a GuidingCache from path records, and from the cache before it.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/guiding/cell_samples.h"
#include "kernels/guiding/key_sorter.h"

namespace lucida::kernels {

/// A run of the sorted vertices that fills one voxel.
struct CellRange {
  u32 first;
  u32 count;
  int level;
};

class GuidingCacheBuilder {
 public:
  /// The next cache starts from nothing.
  void forget() { cache_ = {}; }
  /// Frees what only build() needs.
  void free_scratch() {
    sorter_ = {};
    next_ = {};
  }

  /// Uses the records up. What earlier ones have taught counts for `memory` times as much as it did. The
  /// result is valid until the next call.
  GuidingCache build(const Device& device, const PathRecords& records, const GuidingGrid& grid, float memory);
  /// Those that the last call could learn from.
  u32 vertices() const { return vertices_; }

 private:
  struct Storage {
    Buffer<u32> slots;
    Buffer<GuidingCell> cells;
    Buffer<CellHistory> histories;
  };

  GuidingCache cache_;
  /// That cache's, and room for the next.
  Storage current_;
  Storage next_;
  Buffer<u32> count_;
  KeySorter sorter_;
  Buffer<CellRange> ranges_;
  u32 vertices_ = 0;
};

}  // namespace lucida::kernels
