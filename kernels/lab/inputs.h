// Test data as functions of the index, so that a checker needs no second copy of an array.
#pragma once

#include "kernels/core/hash.h"
#include "kernels/exec/buffer.h"

namespace lucida::lab {

/// Each `series` is a different sequence.
LUCIDA_HD u32 random_word(u64 i, u32 series) {
  return hash32(static_cast<u32>(i) + (static_cast<u32>(i >> 32) * 16 + series) * 0x9e3779b9U);
}

LUCIDA_HD float random_float(u64 i, u32 series) { return unit_float(random_word(i, series)); }

/// -3, -1, 1 or 3. Sums of these stay small, so floats add them exactly in any order, and none can be lost
/// unnoticed.
LUCIDA_HD int random_odd(u64 i) { return static_cast<int>(random_word(i, 1) >> 30) * 2 - 3; }

void fill_random(const Device& device, View<u32> out, u32 series);
void fill_random(const Device& device, View<float> out, u32 series);
void fill_random_odd(const Device& device, View<float> out);
/// a[i] = i and b[i] = i^2.
void fill_powers(const Device& device, View<float> a, View<float> b);
void fill_powers(const Device& device, View<u32> a, View<u64> b);

/// Sets every bit, which makes floats NaN, so that an element that a kernel misses cannot pass.
template <class T>
void poison(const Device& device, View<T> out) {
  set_bytes(device, out, 0xff);
}

}  // namespace lucida::lab
