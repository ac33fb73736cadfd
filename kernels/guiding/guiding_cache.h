// The guiding cache: for small cells of surface, how much light they reflect and from which directions. It
// steers paths and decides which are worth following, and cannot bias the picture.
#pragma once

#include "kernels/core/hash.h"
#include "kernels/guiding/guiding_cell.h"

namespace lucida::kernels {

/// Which of the six axis directions a normal is nearest.
LUCIDA_HD u32 facing_of(vec3 normal) {
  const vec3 size = abs(normal);
  if (size.x > fmaxf(size.y, size.z)) return normal.x < 0 ? 0 : 1;
  if (size.y > size.z) return normal.y < 0 ? 2 : 3;
  return normal.z < 0 ? 4 : 5;
}

/// Nested grids of voxels, which grow with the distance from the eye. Level 0 is the finest.
struct GuidingGrid {
  static constexpr int kLevels = 5;

  vec3 eye{0};
  /// The finest voxels' width over their distance, at most.
  float spread = 0;

  /// Of the finest voxel at p: a power of two.
  LUCIDA_HD float width(vec3 p) const { return bits_float(exponent(p) << 23); }

  /// Names that voxel: a 1, a hash of the coarsest voxel around it, and the Morton code of its place in that.
  /// So the keys within any voxel are consecutive.
  LUCIDA_HD u32 key(vec3 p, u32 facing) const {
    constexpr int kFiner = kLevels - 1;
    const u32 size = exponent(p);
    // The offset keeps floors and walls at round coordinates from lying between voxels.
    const uvec3 at =
        glm::ivec3(glm::clamp(p * bits_float((254 - size) << 23), -1e6F, 1e6F) + (0x1p20F + 5.375F));
    const u32 coarsest = hash32((at.x >> kFiner) * 0x9e3779b1U + (at.y >> kFiner) * 0x85ebca77U +
                                (at.z >> kFiner) * 0xc2b2ae3dU + size * 8 + facing);
    const auto spaced = [](u32 x) { return (((x & 15) * 0x11U & 0xc3U) * 5) & 0x249U; };
    return 1U << 31 | coarsest << (3 * kFiner) | spaced(at.x) | spaced(at.y) << 1 | spaced(at.z) << 2;
  }

  /// Names the voxel around it at any level.
  static LUCIDA_HD u32 voxel(u32 key, int level) { return key >> (3 * level); }

 private:
  LUCIDA_HD u32 exponent(vec3 p) const { return float_bits(length(p - eye) * spread) >> 23; }
};

/// The voxels that enough paths have visited have a cell. A point uses the finest.
struct GuidingCache {
  static constexpr int kSlotBits = 19;
  static constexpr u32 kSlots = 1U << kSlotBits;

  /// A voxel's hash, which is one to one, gives the slot in its low bits. The slot holds the high bits, over
  /// a cell's number plus one. Null if nothing has been learnt.
  const u32* slots = nullptr;
  const GuidingCell* cells = nullptr;
  GuidingGrid grid;

  /// Of the voxels around a point, from the finest to the coarsest.
  using Hashes = std::array<u32, GuidingGrid::kLevels>;

  LUCIDA_HD Hashes hashes_at(vec3 p, u32 facing) const {
    const u32 key = grid.key(p, facing);
    Hashes hashes;
#pragma unroll
    for (int level = 0; level < GuidingGrid::kLevels; ++level)
      hashes[level] = hash32(GuidingGrid::voxel(key, level));
    return hashes;
  }

  /// Null where little is known.
  LUCIDA_HD const GuidingCell* find(const Hashes& hashes, int finest = 0) const {
    u32 found = 0;
#pragma unroll
    for (int level = GuidingGrid::kLevels - 1; level >= 0; --level) {
      const u32 slot = slots[hashes[level] % kSlots];
      if (level >= finest && slot != 0 && (slot ^ hashes[level]) < kSlots) found = slot % kSlots;
    }
    return found == 0 ? nullptr : cells + (found - 1);
  }

  LUCIDA_HD const GuidingCell* find(vec3 p, u32 facing, int finest = 0) const {
    return slots == nullptr ? nullptr : find(hashes_at(p, facing), finest);
  }
};

}  // namespace lucida::kernels
