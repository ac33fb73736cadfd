// What the CPU works out for a run of vertices before it shades them. Shading is one long chain of dependent
// instructions, whereas these loops are short, so they are vectorised or their iterations overlap.
#pragma once

#include "kernels/camera/sampler.h"
#include "kernels/geometry/surface.h"
#include "kernels/guiding/guiding_cache.h"

namespace lucida::kernels {

/// The draws that nearly every vertex makes, as a structure of arrays.
struct RunDraws {
  static constexpr u32 kRun = 64;
  static constexpr u32 kFirst = static_cast<u32>(Draw::kLightPoint);
  static constexpr u32 kCount = static_cast<u32>(Draw::kLobe) + 1 - kFirst;

  alignas(64) float numbers[kCount][2][kRun];

  static LUCIDA_HD bool has(Draw draw) { return static_cast<u32>(draw) - kFirst < kCount; }
  LUCIDA_HD vec2 get(Draw draw, u32 lane) const {
    const auto& pair = numbers[static_cast<u32>(draw) - kFirst];
    return {pair[0][lane], pair[1][lane]};
  }
};

/// One vertex's share. Each part is what shading would otherwise find for itself.
struct Lookahead {
  const RunDraws* draws;
  u32 lane;
  /// Null for a miss.
  const Surface* surface;
  /// Null for a miss, or where the guiding cache has none.
  const GuidingCell* cell;
};

}  // namespace lucida::kernels
