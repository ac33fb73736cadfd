// One loop, unrolled 1 to 16 times by a pragma and by a template. Nothing else differs between variants.
#pragma once

#include "kernels/lab/variant.h"

namespace lucida::lab {

/// Elements that each thread handles, whatever the unrolling.
constexpr unsigned kUnrollTrips = 16;

struct Unroll {
  const float* x;
  const float* y;
  float* out;
  std::size_t n;
  float alpha;
  float beta;
  unsigned block;
};

/// out = alpha.
Variants<Unroll> fill_variants();
/// out = alpha x + beta y.
Variants<Unroll> axpby_variants();

}  // namespace lucida::lab
