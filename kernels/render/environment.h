// Light from infinitely far away: a constant, or an equirectangular map sampled by its brightness.
#pragma once

#include "kernels/core/sampling.h"

namespace lucida {

struct alignas(16) EnvironmentTexel {
  vec3 radiance;
  /// Per steradian.
  float pdf;
};

/// A cell of Walker's alias table: keep it with probability `keep`, else take `alias`.
struct alignas(8) AliasEntry {
  float keep;
  u32 alias;
};

/// The map's centre is towards -Z and its top is +Y.
struct EnvironmentView {
  /// Multiplies the map, or is the radiance if there is none.
  vec3 scale{0};
  /// Turns about +Y, from 0 to 1.
  float turn = 0;
  ivec2 size{0};
  const EnvironmentTexel* texels = nullptr;
  const AliasEntry* aliases = nullptr;

  /// A constant is best left to the materials' own sampling.
  LUCIDA_HD bool sampled() const { return texels != nullptr; }

  /// The radiance that arrives from `direction`, and the density with which sample() gives it.
  LUCIDA_HD EnvironmentTexel lookup(vec3 direction) const {
    if (!sampled()) return {scale, 0};
    const float u = glm::fract(0.5F + atan2f(direction.x, -direction.z) * (kInvPi / 2) + turn);
    const float v = atan2f(length(vec2(direction.x, direction.z)), direction.y) * kInvPi;
    const vec2 p = vec2(fmaxf(u, 0), fmaxf(v, 0)) * vec2(size) - 0.5F;
    const ivec2 corner = glm::floor(p);
    const vec2 f = p - vec2(corner);
    EnvironmentTexel sum{vec3(0), 0};
    for (int i = 0; i < 4; ++i) {
      const ivec2 side(i % 2, i / 2);
      const int x = corner.x + side.x;
      const int y = glm::clamp(corner.y + side.y, 0, size.y - 1);
      const EnvironmentTexel texel = texels[y * size.x + (x < 0 ? size.x - 1 : x < size.x ? x : 0)];
      sum.radiance += texel.radiance * ((side.x == 1 ? f.x : 1 - f.x) * (side.y == 1 ? f.y : 1 - f.y));
      if ((f.x >= 0.5F) == (side.x == 1) && (f.y >= 0.5F) == (side.y == 1)) sum.pdf = texel.pdf;
    }
    return {sum.radiance * scale, sum.pdf};
  }

  LUCIDA_HD vec3 sample(vec2 u, float choice) const {
    const vec2 p = u * vec2(size);
    const ivec2 first = glm::min(ivec2(p), size - 1);
    u32 cell = first.y * size.x + first.x;
    const AliasEntry entry = aliases[cell];
    if (choice >= entry.keep) cell = entry.alias;
    // Uniform over the cell's solid angle, so that its density is one number. Squared sines of half the
    // angle keep their precision at the pole.
    const vec2 within = glm::clamp(p - vec2(first), 1e-3F, 1 - 1e-3F);
    const u32 row = cell / size.x;
    const float step = kPi / 2 / static_cast<float>(size.y);
    const float drop = 2 * glm::mix(sqr(sinf(static_cast<float>(row) * step)),
                                    sqr(sinf(static_cast<float>(row + 1) * step)), within.y);
    const float column = (static_cast<float>(cell % size.x) + within.x) / static_cast<float>(size.x);
    const vec2 around = safe_sqrt(drop * (2 - drop)) * sample_circle(glm::fract(column - turn));
    return {around.y, 1 - drop, -around.x};
  }
};

}  // namespace lucida
