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

/// The second dimension of point `index`, with its bits reversed, as the index itself is the first. Its
/// matrix is Pascal's triangle modulo 2, which factors into five shifts.
LUCIDA_HD u32 sobol_second(u32 index) {
  index ^= index >> 1 & 0x55555555U;
  index ^= index >> 2 & 0x33333333U;
  index ^= index >> 4 & 0x0f0f0f0fU;
  index ^= index >> 8 & 0x00ff00ffU;
  return index ^ (index >> 16);
}

/// Point `index` of a sequence that is stratified in both dimensions. Each seed gives an independent one.
LUCIDA_HD vec2 sobol2(u32 index, u32 seed) {
  const u32 x = reverse_bits(scramble_upwards(reverse_bits(index), seed));
  const u32 seed_x = hash32(seed + 1);
  return {unit_float(reverse_bits(scramble_upwards(x, seed_x))),
          unit_float(reverse_bits(scramble_upwards(sobol_second(x), hash32(seed_x))))};
}

}  // namespace lucida
