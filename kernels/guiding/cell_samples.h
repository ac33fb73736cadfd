// The path vertices in one cell, and what training remembers of it. On a GPU a warp works through a cell, and
// on the CPU one thread. Either way the sums are taken in a fixed order, so training is repeatable.
#pragma once

#include "kernels/guiding/path_records.h"

namespace lucida::kernels {

struct CellHistory {
  vec3 centre;
  float width;
  /// How many iterations its figures stand for, the older ones counting less.
  float iterations;
  /// The mean weight of a training ray.
  float ray_light;
  /// The second moment of the direct light, by the kind of light.
  vec3 light_moments;
  /// Of the rays' light, by lobe.
  std::array<float, kLobes> shares;
};

struct CellSamples {
  static constexpr u32 kWarp = 32;

  PathRecords records;
  /// The low half of each is a vertex's index.
  const u64* entries;
  u32 count;
  /// A crowded cell uses only every so many.
  u32 stride;

  LUCIDA_HD u32 size() const { return ceil_div(count, stride); }

  /// Calls visit(index of a vertex) for this thread's share.
  template <class Visit>
  LUCIDA_HD void for_each(const Visit& visit) const {
#ifdef __CUDA_ARCH__
    for (u32 i = threadIdx.x % kWarp * stride; i < count; i += kWarp * stride)
      visit(static_cast<u32>(entries[i]));
#else
    for (u32 i = 0; i < count; i += stride) visit(static_cast<u32>(entries[i]));
#endif
  }

  /// Over the cell's threads, all of which must call.
  template <class T>
  static LUCIDA_HD T sum(T value) {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (u32 step = 1; step < kWarp; step *= 2) value += __shfl_xor_sync(0xffffffffU, value, step);
#endif
    return value;
  }
  static LUCIDA_HD vec3 sum(vec3 v) { return {sum(v.x), sum(v.y), sum(v.z)}; }

  /// Gives each of them the largest value, and its label.
  static LUCIDA_HD void keep_largest([[maybe_unused]] float& value, [[maybe_unused]] u32& label) {
#ifdef __CUDA_ARCH__
    u64 best = u64{float_bits(value)} << 32 | label;
    for (u32 step = 1; step < kWarp; step *= 2)
      best = glm::max(best, __shfl_xor_sync(0xffffffffU, best, step));
    value = bits_float(best >> 32);
    label = static_cast<u32>(best);
#endif
  }
};

}  // namespace lucida::kernels
