// The program is compiled for any x86-64 processor. Its hottest loops also come in a version for AVX2.
#pragma once

/// Marks a function that may be called only if use_avx2(). These are the extensions of x86-64-v3 that it
/// gains by.
#define LUCIDA_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]

namespace lucida {

/// The processor has them, and the environment does not set LUCIDA_NO_AVX2.
bool use_avx2();

}  // namespace lucida
