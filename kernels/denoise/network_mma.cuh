// The PTX instructions of the convolution, each with its stand-in for Turing.
#pragma once

#include <cuda_fp16.h>

#include "kernels/core/vec.h"

namespace lucida::kernels::unet {

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
constexpr bool kAmpere = true;
#else
constexpr bool kAmpere = false;
#endif

/// A lane's share of a 16x8 product: columns 2t and 2t + 1 of rows g and g + 8, where the lane is 4g + t.
struct Sums {
  float2 rows[2];

  __device__ void fill(float2 columns) { rows[0] = rows[1] = columns; }
  __device__ __half2 row(int i) const { return __float22half2_rn(rows[i]); }
  __device__ void add_8(u32 a0, u32 a1, u32 b) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(rows[0].x), "+f"(rows[0].y), "+f"(rows[1].x), "+f"(rows[1].y)
        : "r"(a0), "r"(a1), "r"(b));
  }
  __device__ void add_16(uint4 a, u32 b0, u32 b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(rows[0].x), "+f"(rows[0].y), "+f"(rows[1].x), "+f"(rows[1].y)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
  }
};

/// Adds the product of a 16x16 and a 16x8 matrix.
__device__ inline void multiply_add(Sums& sums, uint4 a, u32 b0, u32 b1) {
  if constexpr (kAmpere) {
    sums.add_16(a, b0, b1);
  } else {
    sums.add_8(a.x, a.y, b0);
    sums.add_8(a.z, a.w, b1);
  }
}

__device__ inline u32 shared_address(const void* pointer) {
  return static_cast<u32>(__cvta_generic_to_shared(pointer));
}

/// A 16x16 matrix from shared memory. Lane l names half l / 16 of row l % 16.
__device__ inline uint4 load_matrix(const uint4* half_row) {
  uint4 a;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(a.x), "=r"(a.y), "=r"(a.z), "=r"(a.w)
               : "r"(shared_address(half_row))
               : "memory");
  return a;
}

/// Starts a copy from global to shared memory. Unless `present`, it writes zeros and reads nothing.
__device__ inline void start_copy(uint4* to, const uint4* from, bool present) {
  if constexpr (kAmpere) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)), "l"(from),
                 "r"(present ? 16 : 0)
                 : "memory");
  } else {
    *to = present ? __ldg(from) : uint4{};
  }
}

/// Waits for the copies of the whole block.
__device__ inline void finish_copies() {
  if constexpr (kAmpere) asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
}

}  // namespace lucida::kernels::unet
