// Light from infinitely far away: a constant, or an equirectangular map sampled by its brightness.
#pragma once

#include "kernels/core/sampling.h"

namespace lucida::kernels {

struct alignas(16) EnvironmentTexel {
  vec3 radiance;
  /// In the map, per square radian of longitude and latitude.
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
  /// The map's cosine-weighted mean about +Y.
  vec3 overhead{1};

  /// A constant is best left to the materials' own sampling.
  LUCIDA_HD bool sampled() const { return texels != nullptr; }

  /// The radiance that arrives from `direction`, and the density per steradian with which sample() gives it.
  LUCIDA_HD EnvironmentTexel lookup(vec3 direction) const {
    if (!sampled()) return {scale, 0};
    const float sine = length(vec2(direction.x, direction.z));
    const float u = glm::fract(0.5F + atan2f(direction.x, -direction.z) * (kInvPi / 2) + turn);
    const float v = atan2f(sine, direction.y) * kInvPi;
    const vec2 p = vec2(u > 0 ? u : 0, v > 0 ? v : 0) * vec2(size) - 0.5F;
    const ivec2 corner = glm::floor(p);
    const vec2 f = p - vec2(corner);
    vec4 sum(0);
    for (int i = 0; i < 4; ++i) {
      const ivec2 side(i % 2, i / 2);
      const int x = corner.x + side.x;
      const int y = glm::clamp(corner.y + side.y, 0, size.y - 1);
      const EnvironmentTexel texel = texels[y * size.x + (x < 0 ? size.x - 1 : x < size.x ? x : 0)];
      sum +=
          vec4(texel.radiance, texel.pdf) * ((side.x == 1 ? f.x : 1 - f.x) * (side.y == 1 ? f.y : 1 - f.y));
    }
    return {vec3(sum) * scale, sum.w / glm::max(sine, 1e-6F)};
  }

  /// Picks a texel, then a point of its bilinear footprint. The density thus follows the filtered map, and a
  /// sun that bleeds into dark neighbours gives no fireflies there.
  LUCIDA_HD vec3 sample(vec2 u, float choice) const {
    const vec2 p = u * vec2(size);
    const ivec2 first = glm::min(ivec2(p), size - 1);
    u32 cell = first.y * size.x + first.x;
    const AliasEntry entry = aliases[cell];
    if (choice >= entry.keep) cell = entry.alias;
    const u32 row = cell / size.x;
    const vec2 offset(sample_tent(p.x - static_cast<float>(first.x)),
                      sample_tent(p.y - static_cast<float>(first.y)));
    const vec2 at = (vec2(cell % size.x, row) + 0.5F + offset) / vec2(size);
    // A footprint that reaches past a pole folds back, as the lookup's clamping does.
    const vec2 around = fabsf(sinf(kPi * at.y)) * sample_circle(glm::fract(at.x - turn));
    return {around.y, cosf(kPi * at.y), -around.x};
  }
};

}  // namespace lucida::kernels
