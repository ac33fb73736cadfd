// cuRAND's Philox generator as a pure function of a counter, on the host as well as the device.
#pragma once

#include <cuda_runtime.h>
#include <nv/target>

#include "kernels/core/hash.h"

// cuRAND declares its functions for the device alone unless QUALIFIERS says otherwise.
#define QUALIFIERS static LUCIDA_HD
#include <curand_philox4x32_x.h>
#undef QUALIFIERS

namespace lucida {

/// Four independent numbers in [0, 1) that depend on the arguments alone.
LUCIDA_HD vec4 philox4(u32 seed, u32 pixel, u32 sample, u32 dimension) {
  const uint4 bits = curand_Philox4x32_10(uint4{pixel, sample, dimension, 0}, uint2{seed, 0});
  return {unit_float(bits.x), unit_float(bits.y), unit_float(bits.z), unit_float(bits.w)};
}

}  // namespace lucida
