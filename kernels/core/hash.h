// Integer hashing, and random bits as a float.
#pragma once

#include "kernels/core/vec.h"

namespace lucida {

/// Wellons's lowbias32.
LUCIDA_HD constexpr u32 hash32(u32 x) {
  x ^= x >> 16;
  x *= 0x7feb352dU;
  x ^= x >> 15;
  x *= 0x846ca68bU;
  return x ^ (x >> 16);
}

LUCIDA_HD constexpr u32 hash32(u32 a, u32 b) { return hash32(hash32(a) + b * 0x9e3779b9U); }

/// The top 24 bits as a number in [0, 1).
LUCIDA_HD float unit_float(u32 bits) { return static_cast<float>(bits >> 8) * 0x1p-24F; }

}  // namespace lucida
