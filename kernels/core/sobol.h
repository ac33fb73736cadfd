// The first two Sobol dimensions, shuffled and Owen-scrambled by hashing (Burley 2020).
#pragma once

#include "kernels/core/hash.h"
#include "kernels/core/intrinsics.h"

namespace lucida {

/// A permutation in which each bit depends only on those below it: an Owen scramble of the reversed bits.
/// The multipliers are Vegdahl's.
LUCIDA_HD u32 scramble_upwards(u32 x, u32 seed) {
  x ^= x * 0x3d20adeaU;
  x += seed;
  x *= (seed >> 16) | 1U;
  x ^= x * 0x05526c56U;
  return x ^ (x * 0x53a22864U);
}

/// Point `index` of a sequence that is stratified in both dimensions. Each seed gives an independent one.
LUCIDA_HD vec2 sobol2(u32 index, u32 seed) {
  const u32 x = reverse_bits(scramble_upwards(reverse_bits(index), seed));
  // The second dimension's matrix is Pascal's triangle modulo 2, which factors into five shifts.
  u32 y = x ^ (x >> 1 & 0x55555555U);
  y ^= y >> 2 & 0x33333333U;
  y ^= y >> 4 & 0x0f0f0f0fU;
  y ^= y >> 8 & 0x00ff00ffU;
  y ^= y >> 16;
  const u32 seed_x = hash32(seed + 1);
  return {unit_float(reverse_bits(scramble_upwards(x, seed_x))),
          unit_float(reverse_bits(scramble_upwards(y, hash32(seed_x))))};
}

}  // namespace lucida
