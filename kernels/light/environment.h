// Light from infinitely far away: a constant, or an equirectangular map sampled by its brightness.
#pragma once

#include "kernels/core/sampling.h"

namespace lucida::kernels {

struct alignas(16) EnvironmentTexel {
  vec3 radiance;
  /// In the map, per square radian of longitude and latitude.
  float pdf;
};

struct EnvironmentSample {
  vec3 direction;
  /// What lookup() gives for it.
  EnvironmentTexel seen;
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
  /// If not null, the blurred map that the camera sees.
  const EnvironmentTexel* blurred = nullptr;
  ivec2 blurred_size{0};

  /// A constant is best left to the materials' own sampling.
  LUCIDA_HD bool sampled() const { return texels != nullptr; }

  /// The radiance that arrives from `direction`, and the density per steradian with which sample() gives it.
  LUCIDA_HD EnvironmentTexel lookup(vec3 direction, bool by_camera = false) const {
    if (!sampled()) return {scale, 0};
    const float sine = length(vec2(direction.x, direction.z));
    const float u = glm::fract(0.5F + atan2_turns(direction.x, -direction.z) + turn);
    const float v = 2 * atan2_turns(sine, direction.y);
    const bool soft = by_camera && blurred != nullptr;
    const ivec2 extent = soft ? blurred_size : size;
    return filtered(soft ? blurred : texels, extent, vec2(u > 0 ? u : 0, v > 0 ? v : 0) * vec2(extent) - 0.5F,
                    sine);
  }

  /// Picks a texel, then a point of its bilinear footprint. The density thus follows the filtered map, and a
  /// sun that bleeds into dark neighbours gives no fireflies there.
  LUCIDA_HD EnvironmentSample sample(vec2 u, float choice) const {
    const ivec2 first = cell_at(u);
    const vec2 within = u * vec2(size) - vec2(first);
    u32 cell = first.y * size.x + first.x;
    const AliasEntry entry = aliases[cell];
    if (choice >= entry.keep) cell = entry.alias;
    const vec2 p = vec2(cell % size.x, cell / size.x) + vec2(sample_tent(within.x), sample_tent(within.y));
    const vec2 at = (p + 0.5F) / vec2(size);
    // A footprint that reaches past a pole folds back, as the lookup's clamping does.
    const vec2 tilt = sample_circle(0.5F * glm::min(fabsf(at.y), 2 - at.y) + 0.5F);
    const float sine = fabsf(tilt.y);
    const vec2 around = sine * sample_circle(glm::fract(at.x - turn));
    return {{around.y, tilt.x, -around.x}, filtered(texels, size, p, sine)};
  }

  /// Asks the CPU's cache for what sample() will read if it keeps its first cell. Aliases are the bright few.
  void prefetch(vec2 u) const {
    const ivec2 first = cell_at(u);
    const int cell = first.y * size.x + first.x;
    const int row =
        first.y + (u.y * static_cast<float>(size.y) - static_cast<float>(first.y) < 0.5F ? -1 : 1);
    __builtin_prefetch(aliases + cell);
    __builtin_prefetch(texels + cell);
    __builtin_prefetch(texels + glm::clamp(row, 0, size.y - 1) * size.x + first.x);
  }

 private:
  LUCIDA_HD ivec2 cell_at(vec2 u) const { return glm::min(ivec2(u * vec2(size)), size - 1); }

  /// `p` is in texels from the first one's centre, and at most one beyond the map.
  LUCIDA_HD EnvironmentTexel filtered(const EnvironmentTexel* map, ivec2 extent, vec2 p, float sine) const {
    const ivec2 corner = glm::floor(p);
    const vec2 f = p - vec2(corner);
    vec4 sum(0);
    for (int i = 0; i < 4; ++i) {
      const ivec2 side(i % 2, i / 2);
      const int x = corner.x + side.x;
      const int y = glm::clamp(corner.y + side.y, 0, extent.y - 1);
      const EnvironmentTexel texel = map[y * extent.x + (x < 0 ? extent.x - 1 : x < extent.x ? x : 0)];
      sum +=
          vec4(texel.radiance, texel.pdf) * ((side.x == 1 ? f.x : 1 - f.x) * (side.y == 1 ? f.y : 1 - f.y));
    }
    return {vec3(sum) * scale, sum.w / glm::max(sine, 1e-6F)};
  }
};

}  // namespace lucida::kernels
