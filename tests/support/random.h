// Seeded random numbers for property tests.
#pragma once

#include <random>

#include "kernels/core/hash.h"
#include "kernels/core/sampling.h"

namespace lucida::test {

class Random {
 public:
  explicit Random(u32 seed) : engine_(seed) {}

  float unit() { return unit_float(engine_()); }
  float between(float low, float high) { return low + (high - low) * unit(); }
  vec2 square() { return {unit(), unit()}; }
  /// In the cube from -1 to 1.
  vec3 cube() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
  vec3 direction() { return sample_cap(square(), 2); }

 private:
  std::mt19937 engine_;
};

}  // namespace lucida::test
