// c = a + b: how threads are matched to elements.
#pragma once

#include "kernels/lab/variant.h"

namespace lucida::lab {

/// The arrays are aligned to 16 bytes, as a Buffer's are.
struct VectorAdd {
  const float* a;
  const float* b;
  float* c;
  std::size_t n;
  LaunchShape shape;
};

Variants<VectorAdd> vector_add_variants();

}  // namespace lucida::lab
