// Makes a GuidingCache from path records.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/guiding/guiding_cache.h"
#include "kernels/guiding/path_records.h"

namespace lucida::kernels {

/// Sums are doubles, so that the order in which threads add to them is lost in the rounding to floats.
struct CellSums {
  double direct;
  double indirect;
  /// The second moment of the indirect light, if the material alone chose directions.
  double unguided;
  /// By bin, the integral of the square of the light that is reflected from it.
  double squares[kBins];
};

class GuidingCacheBuilder {
 public:
  /// `grid` gives the cells' sizes. The result is valid until the next call.
  GuidingCache build(const Device& device, const PathRecords& records, GuidingCache grid);

 private:
  /// By slot, and last the number of cells.
  Buffer<u32> visits_;
  Buffer<u16> slots_;
  Buffer<CellSums> sums_;
  Buffer<GuidingCell> cells_;
};

}  // namespace lucida::kernels
