// Noise that repeats with period 1 in both coordinates. `cells` is the size of its lattice over that period.
// Points are from -0.9 to 1.9.
#pragma once

#include "kernels/core/hash.h"

namespace lucida::scene {

/// `cell` is at most one period out of the lattice, which saves dividing.
inline u32 lattice_hash(ivec2 cell, ivec2 cells, u32 seed) {
  const ivec2 wrapped =
      cell + cells * (ivec2(lessThan(cell, ivec2(0))) - ivec2(greaterThanEqual(cell, cells)));
  return hash32(static_cast<u32>(wrapped.x + (wrapped.y << 12)) + seed * 0x9e3779b9U);
}

/// Both from 0 to 1.
inline vec2 unit_pair(u32 bits) { return vec2(bits & 0xffffU, bits >> 16) / 65536.0F; }

/// Perlin's gradient noise (2002), from about -1 to 1.
inline float gradient_noise(vec2 point, ivec2 cells, u32 seed) {
  const vec2 scaled = point * vec2(cells);
  const ivec2 cell(floor(scaled));
  const vec2 f = scaled - vec2(cell);
  const auto ramp = [&](ivec2 corner) {
    return dot(4.0F * unit_pair(lattice_hash(cell + corner, cells, seed)) - 2.0F, f - vec2(corner));
  };
  const vec2 w = f * f * f * (f * (6.0F * f - 15.0F) + 10.0F);
  return glm::mix(glm::mix(ramp({0, 0}), ramp({1, 0}), w.x), glm::mix(ramp({0, 1}), ramp({1, 1}), w.x), w.y);
}

/// Each octave is twice as fine and half as strong.
inline float fractal_noise(vec2 point, ivec2 cells, int octaves, u32 seed) {
  float sum = 0;
  for (int i = 0; i < octaves; ++i)
    sum += gradient_noise(point, cells * (1 << i), seed + 101 * i) / static_cast<float>(1 << i);
  return sum;
}

/// Worley's cellular noise (1996).
struct NearestSites {
  /// The distances to the two nearest sites, in cells.
  float first = kInfinity;
  float second = kInfinity;
  /// Random bits of the nearest.
  u32 bits = 0;

  NearestSites(vec2 point, int cells, u32 seed) {
    const vec2 scaled = point * static_cast<float>(cells);
    for (int i = 0; i < 9; ++i) {
      const ivec2 cell = ivec2(floor(scaled)) + ivec2(i % 3 - 1, i / 3 - 1);
      const u32 hash = lattice_hash(cell, ivec2(cells), seed);
      const float away = distance(scaled, vec2(cell) + 0.1F + 0.8F * unit_pair(hash));
      second = std::min(second, std::max(first, away));
      if (away >= first) continue;
      first = away;
      bits = hash32(hash);
    }
  }
};

}  // namespace lucida::scene
