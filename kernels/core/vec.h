// Vector types and the small maths that host and device code share.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#ifdef __CUDACC__
#include <cuda.h>  // GLM reads CUDA_VERSION
#define LUCIDA_HD __host__ __device__ __forceinline__
#else
#define LUCIDA_HD inline
#endif

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace lucida {

using glm::ivec2;
using glm::uvec3;
using glm::vec2;
using glm::vec3;
using glm::vec4;

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr float kPi = 3.14159265358979323846F;
constexpr float kInvPi = 1.0F / kPi;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kOneMinusEpsilon = 0x1.fffffep-1F;
/// An index that names nothing.
constexpr u32 kNone = 0xffffffffU;

LUCIDA_HD float sqr(float x) { return x * x; }
LUCIDA_HD float safe_sqrt(float x) { return sqrtf(glm::max(x, 0.0F)); }
LUCIDA_HD float clamp01(float x) { return glm::clamp(x, 0.0F, 1.0F); }
LUCIDA_HD float max_component(vec3 v) { return glm::max(v.x, glm::max(v.y, v.z)); }
LUCIDA_HD float average(vec3 v) { return (v.x + v.y + v.z) * (1.0F / 3.0F); }
LUCIDA_HD float length_squared(vec3 v) { return dot(v, v); }
LUCIDA_HD bool is_finite(float x) { return fabsf(x) < kInfinity; }
LUCIDA_HD bool is_finite(vec3 v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z); }

LUCIDA_HD u32 float_bits(float x) {
  u32 bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

LUCIDA_HD float bits_float(u32 bits) {
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

LUCIDA_HD std::size_t pixel_count(ivec2 size) { return static_cast<std::size_t>(size.x) * size.y; }

template <class T>
LUCIDA_HD constexpr T ceil_div(T count, T step) {
  return (count + step - 1) / step;
}

}  // namespace lucida
