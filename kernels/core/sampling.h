// Local frames, packed directions, and maps from the unit square to common shapes.
#pragma once

#include "kernels/core/turns.h"

namespace lucida {

/// An orthonormal basis whose third axis is the normal.
struct Frame {
  vec3 x;
  vec3 y;
  vec3 z;

  /// Duff and others 2017.
  static LUCIDA_HD Frame around(vec3 n) {
    const float sign = copysignf(1.0F, n.z);
    const float a = -1.0F / (sign + n.z);
    const float b = n.x * n.y * a;
    return {{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
  }

  /// With x as near `tangent` as it can be.
  static LUCIDA_HD Frame around(vec3 n, vec3 tangent) {
    const vec3 y = cross(n, tangent);
    if (!(length_squared(y) > 1e-12F)) return around(n);
    return {cross(normalize(y), n), normalize(y), n};
  }

  LUCIDA_HD vec3 to_local(vec3 v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
  LUCIDA_HD vec3 to_world(vec3 v) const { return v.x * x + v.y * y + v.z * z; }
};

/// `v` at unit length, or `fallback` if it has no direction.
LUCIDA_HD vec3 unit_or(vec3 v, vec3 fallback) {
  const float size = max_component(abs(v));
  return size > 1e-36F && size < 1e36F && is_finite(v) ? normalize(v * (1 / size)) : fallback;
}

/// The upper half of an octahedron stays, and the lower half folds out over the corners. Its own inverse.
LUCIDA_HD vec2 fold_octahedron(vec2 p) {
  return {copysignf(1 - fabsf(p.y), p.x), copysignf(1 - fabsf(p.x), p.y)};
}

/// A unit vector in 32 bits, good to 0.004 degrees. The axes are exact.
LUCIDA_HD u32 pack_direction(vec3 v) {
  vec2 p = vec2(v) / (fabsf(v.x) + fabsf(v.y) + fabsf(v.z));
  if (v.z < 0) p = fold_octahedron(p);
  return static_cast<u32>(p.x * 32767 + 32767.5F) | static_cast<u32>(p.y * 32767 + 32767.5F) << 16;
}

/// From the square [-1, 1]^2.
LUCIDA_HD vec3 octahedron_direction(vec2 p) {
  const float z = 1 - fabsf(p.x) - fabsf(p.y);
  return normalize(vec3(z < 0 ? fold_octahedron(p) : p, z));
}

LUCIDA_HD vec3 unpack_direction(u32 bits) {
  return octahedron_direction((vec2(bits & 0xffffU, bits >> 16) - 32767.0F) * (1.0F / 32767));
}

/// Point i of a Fibonacci lattice, which covers the unit square evenly for any count.
LUCIDA_HD vec2 lattice_point(int i, int count) {
  const float middle = static_cast<float>(i) + 0.5F;
  return {middle / static_cast<float>(count), glm::fract(middle * 0.618034F)};
}

LUCIDA_HD vec2 sample_circle(float u) { return cos_sin_turns(u - 0.5F); }

LUCIDA_HD vec2 sample_disk(vec2 u) { return sqrtf(u.x) * sample_circle(u.y); }

/// Density 1 - |x|.
LUCIDA_HD float sample_tent(float u) { return copysignf(1 - safe_sqrt(2 * glm::min(u, 1 - u)), u - 0.5F); }

/// Density z / pi.
LUCIDA_HD vec3 sample_cosine_hemisphere(vec2 u) { return {sample_disk(u), safe_sqrt(1 - u.x)}; }

/// Uniform over the directions with 1 - z below `height`: density 1 / (2 pi height).
LUCIDA_HD vec3 sample_cap(vec2 u, float height) {
  const float drop = u.x * height;
  return {safe_sqrt(drop * (2 - drop)) * sample_circle(u.y), 1 - drop};
}

/// Uniform barycentric coordinates (Heitz 2019).
LUCIDA_HD vec2 sample_triangle(vec2 u) {
  return u.y > u.x ? vec2(u.x / 2, u.y - u.x / 2) : vec2(u.x - u.y / 2, u.y / 2);
}

/// True with probability p. Stretches `u` back over [0, 1), so that it can choose again.
LUCIDA_HD bool choose(float p, float& u) {
  const bool chosen = u < p;
  u = glm::min(chosen ? u / p : (u - p) / (1 - p), kOneMinusEpsilon);
  return chosen;
}

/// Veach's power heuristic: the weight of the technique with density `used`.
LUCIDA_HD float mis_weight(float used, float other) { return 1 / (1 + sqr(other / used)); }

}  // namespace lucida
