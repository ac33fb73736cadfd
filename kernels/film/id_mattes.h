// What a compositor needs to cut a picture apart: the surfaces in each pixel, and how far away it is.
#pragma once

#include <array>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida::kernels {

/// An id, which is never 0, and the share of a pixel that it covers. Both are 0 in an unused rank.
struct MatteRank {
  float id = 0;
  float coverage = 0;
};

/// As many as the Cryptomatte specification suggests.
constexpr int kMatteRanks = 6;
/// The largest coverage first, and of equal ones the lower id.
using PixelMatte = std::array<MatteRank, kMatteRanks>;

LUCIDA_HD bool outranks(MatteRank a, MatteRank b) {
  return a.coverage > b.coverage || (a.coverage == b.coverage && a.id < b.id);
}

/// Puts an id that the matte lacks in its place, if it is among the largest.
LUCIDA_HD void insert_rank(PixelMatte& matte, MatteRank rank) {
  if (!(rank.coverage > 0)) return;
  for (MatteRank& held : matte) {
    if (!outranks(rank, held)) continue;
    const MatteRank displaced = held;
    held = rank;
    rank = displaced;
  }
}

/// A surface has an id of each kind: its object's and its material's.
constexpr int kMatteKinds = 2;
using MatteIds = std::array<float, kMatteKinds>;

/// Behind everything, and finite, so that arithmetic on it is safe.
constexpr float kBackgroundZ = 1e10F;

/// In host memory, by pixel, in rows from top to bottom.
struct IdMattes {
  std::array<std::vector<PixelMatte>, kMatteKinds> kinds;
  /// Along the view axis, of what the pixel's centre sees.
  std::vector<float> z;

  IdMattes() = default;
  explicit IdMattes(std::size_t pixels) : z(pixels) {
    for (std::vector<PixelMatte>& kind : kinds) kind.resize(pixels);
  }
};

}  // namespace lucida::kernels
