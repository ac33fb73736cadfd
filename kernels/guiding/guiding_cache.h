// The guiding cache: for small cells of surface, how much light they reflect and from which directions. It
// steers paths and decides which are worth following, and cannot bias the picture.
#pragma once

#include <array>

#include "kernels/core/hash.h"
#include "kernels/core/intrinsics.h"
#include "kernels/core/sampling.h"

namespace lucida::kernels {

/// Directions fall in 16x16 bins of an octahedral map.
constexpr u32 kBinsPerSide = 16;
constexpr u32 kBins = kBinsPerSide * kBinsPerSide;

struct DirectionBin {
  u32 index;
  /// The solid angle that a bin would have if all of it were like this direction.
  float steradians;

  static LUCIDA_HD DirectionBin of(vec3 direction) {
    const float norm = fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z);
    const vec2 p = vec2(direction) * (1 / norm);
    const ivec2 at =
        glm::clamp(ivec2(((direction.z < 0 ? fold_octahedron(p) : p) + 1.0F) * (kBinsPerSide / 2.0F)), 0,
                   static_cast<int>(kBinsPerSide) - 1);
    return {at.y * kBinsPerSide + at.x, norm * norm * norm * (4.0F / kBins)};
  }
};

struct alignas(16) GuidingCell {
  static constexpr int kWhole = 32767;

  /// One row of bins, or the rows: where each starts in a distribution that ends at kWhole.
  struct alignas(16) Starts {
    std::int16_t at[kBinsPerSide];

    /// The last one that starts at or before x.
    LUCIDA_HD u32 find(std::int16_t x) const {
      std::int16_t count = 0;
      for (const std::int16_t start : at) count += start <= x ? 1 : 0;
      return count - 1;
    }
  };

  /// The mean radiance that it reflects, of the light that shadow rays find and of all other light.
  float direct;
  float indirect;
  /// The share of a matte surface's rays that are best left to sample().
  float guiding_probability;
  Starts rows;
  Starts bins[kBinsPerSide];

  LUCIDA_HD vec3 sample(vec2 u) const {
    const float x = u.x * kWhole;
    const auto whole = static_cast<std::int16_t>(glm::min(x, kWhole - 1.0F));
    const u32 row = load(&rows).find(whole);
    const u32 column = load(&bins[row]).find(whole);
    const u32 bin = row * kBinsPerSide + column;
    const float within = (x - start(bin)) / (start(bin + 1) - start(bin));
    return octahedron_direction((vec2(column, row) + vec2(within, u.y)) * (2.0F / kBinsPerSide) - 1.0F);
  }

  LUCIDA_HD float pdf(vec3 direction) const {
    const DirectionBin bin = DirectionBin::of(direction);
    return (start(bin.index + 1) - start(bin.index)) / (kWhole * bin.steradians);
  }

 private:
  LUCIDA_HD float start(u32 bin) const {
    return bin == kBins ? kWhole : bins[bin / kBinsPerSide].at[bin % kBinsPerSide];
  }
};

/// Which of the six axis directions a normal is nearest.
LUCIDA_HD u32 facing_of(vec3 normal) {
  const vec3 size = abs(normal);
  if (size.x > fmaxf(size.y, size.z)) return normal.x < 0 ? 0 : 1;
  if (size.y > size.z) return normal.y < 0 ? 2 : 3;
  return normal.z < 0 ? 4 : 5;
}

/// Cells come from hashed grids of a few sizes, which grow with the distance from the eye. A point uses the
/// smallest that enough paths have visited.
struct GuidingCache {
  static constexpr int kLevels = 4;
  static constexpr u32 kSlots = 1U << 18;

  /// By slot, a cell's number plus one. Null if nothing has been learnt.
  const u16* slots = nullptr;
  const GuidingCell* cells = nullptr;
  vec3 eye{0};
  /// The smallest cells' width over their distance.
  float spread = 0;

  /// From the smallest cell to the largest.
  using Slots = std::array<u32, kLevels>;

  LUCIDA_HD Slots slots_at(vec3 p, u32 facing) const {
    const u32 exponent = float_bits(length(p - eye) * spread) >> 23;
    // The offset keeps floors and walls at round coordinates from lying between cells.
    const vec3 grid = glm::clamp(p * bits_float((254 - exponent) << 23), -1e6F, 1e6F) + (0x1p20F + 5.375F);
    const uvec3 at = glm::ivec3(grid);
    Slots result;
#pragma unroll
    for (u32 level = 0; level < kLevels; ++level) {
      const u32 key =
          (at.x >> level) * 0x9e3779b1U + (at.y >> level) * 0x85ebca77U + (at.z >> level) * 0xc2b2ae3dU;
      result[level] = hash32(key + (exponent * kLevels + level) * 8 + facing) % kSlots;
    }
    return result;
  }

  /// Null where little is known.
  LUCIDA_HD const GuidingCell* find(const Slots& candidates) const {
    u32 found = 0;
#pragma unroll
    for (int level = kLevels - 1; level >= 0; --level) {
      const u32 cell = slots[candidates[level]];
      found = cell != 0 ? cell : found;
    }
    return found == 0 ? nullptr : cells + (found - 1);
  }

  LUCIDA_HD const GuidingCell* find(vec3 p, u32 facing) const {
    return slots == nullptr ? nullptr : find(slots_at(p, facing));
  }
};

}  // namespace lucida::kernels
