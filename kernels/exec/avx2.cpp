#include "kernels/exec/avx2.h"

#include <cstdlib>

namespace lucida {

bool use_avx2() {
  static const bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                             __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                             std::getenv("LUCIDA_NO_AVX2") == nullptr;
  return usable;
}

}  // namespace lucida
