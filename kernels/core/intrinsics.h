// Operations that are one instruction on the GPU, with their meaning spelt out for the host.
#pragma once

#include "kernels/core/vec.h"

namespace lucida {

LUCIDA_HD u32 count_bits(u32 x) {
#ifdef __CUDA_ARCH__
  return __popc(x);
#else
  return __builtin_popcount(x);
#endif
}

LUCIDA_HD u32 reverse_bits(u32 x) {
#ifdef __CUDA_ARCH__
  return __brev(x);
#else
  x = __builtin_bswap32(x);
  x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
  x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
  return (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
#endif
}

/// a * b - c * d with both products rounded, so that swapping them changes the sign and nothing else.
LUCIDA_HD float unfused_difference(float a, float b, float c, float d) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(a, b) - __fmul_rn(c, d);
#else
  return a * b - c * d;
#endif
}

/// a * b + c, clamped to [0, 1]. NaN gives 0.
LUCIDA_HD float saturated_fma(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return __saturatef(fmaf(a, b, c));
#else
  return fminf(fmaxf(fmaf(a, b, c), 0.0F), 1.0F);
#endif
}

/// For numbers that are not negative, which order as integers do: Hopper compares three of those at once.
LUCIDA_HD float max3(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return __int_as_float(__vimax3_s32(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
#else
  return fmaxf(a, fmaxf(b, c));
#endif
}

LUCIDA_HD float min3(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return __int_as_float(__vimin3_s32(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
#else
  return fminf(a, fminf(b, c));
#endif
}

/// sum + the dot product of the two 16-bit halves of `weights` with two bytes: the high pair or the low.
LUCIDA_HD u32 dot_bytes(u32 weights, u32 bytes, bool high_pair, u32 sum) {
#ifdef __CUDA_ARCH__
  return high_pair ? __dp2a_hi(weights, bytes, sum) : __dp2a_lo(weights, bytes, sum);
#else
  if (high_pair) bytes >>= 16;
  return sum + (weights & 0xffffU) * (bytes & 0xffU) + (weights >> 16) * (bytes >> 8 & 0xffU);
#endif
}

/// `bits` shifted left by one, with the sign of x as its lowest bit.
LUCIDA_HD u32 shift_in_sign(u32 bits, float x) {
#ifdef __CUDA_ARCH__
  return __funnelshift_l(__float_as_uint(x), bits, 1);
#else
  return bits << 1 | float_bits(x) >> 31;
#endif
}

/// Reads a record that no running kernel writes, 16 bytes at a time.
template <class T>
LUCIDA_HD T load(const T* address) {
  static_assert(alignof(T) == 16);
#ifdef __CUDA_ARCH__
  uint4 words[sizeof(T) / 16];
#pragma unroll
  for (unsigned i = 0; i < sizeof(T) / 16; ++i) words[i] = __ldg(reinterpret_cast<const uint4*>(address) + i);
  T value;
  memcpy(&value, words, sizeof(T));
  return value;
#else
  return *address;
#endif
}

/// Writes a record 16 bytes at a time, marked as the first to leave the cache: queues are read once.
template <class T>
LUCIDA_HD void store_streaming(T* address, const T& value) {
  static_assert(alignof(T) == 16);
#ifdef __CUDA_ARCH__
  uint4 words[sizeof(T) / 16];
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned i = 0; i < sizeof(T) / 16; ++i) __stcs(reinterpret_cast<uint4*>(address) + i, words[i]);
#else
  *address = value;
#endif
}

}  // namespace lucida
