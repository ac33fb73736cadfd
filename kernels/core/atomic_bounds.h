// A box that many threads grow at once.
#pragma once

#include "kernels/core/atomics.h"
#include "kernels/core/bounds.h"

namespace lucida {

/// Holds integers that order as the floats do. Zero is a box that has not grown yet.
struct AtomicBounds {
  u32 negated_lo[3];
  u32 hi[3];

  LUCIDA_HD void grow(vec3 p) {
    for (int axis = 0; axis < 3; ++axis) {
      raise_to(&negated_lo[axis], encode(-p[axis]));
      raise_to(&hi[axis], encode(p[axis]));
    }
  }
  LUCIDA_HD Bounds bounds() const { return {-decode(negated_lo), decode(hi)}; }

 private:
  static constexpr u32 kSign = 1U << 31;

  static LUCIDA_HD u32 encode(float x) {
    return (float_bits(x) & kSign) != 0 ? ~float_bits(x) : float_bits(x) | kSign;
  }
  static LUCIDA_HD vec3 decode(const u32 (&codes)[3]) {
    vec3 p;
    for (int axis = 0; axis < 3; ++axis)
      p[axis] = bits_float((codes[axis] & kSign) != 0 ? codes[axis] ^ kSign : ~codes[axis]);
    return p;
  }
};

}  // namespace lucida
