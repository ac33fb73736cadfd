// Arithmetic on CUDA's float2, float3 and float4, which come with none, and the functions of shading
// languages.
#pragma once

template <class V>
concept Vector = requires(V* v, float2* two) { two = v; } || requires(V* v, float3* three) { three = v; } ||
                 requires(V* v, float4* four) { four = v; };

/// The vector of f(a.x, b.x), f(a.y, b.y) and so on.
template <Vector V, class F>
__device__ V each(V a, V b, F f) {
  a.x = f(a.x, b.x);
  a.y = f(a.y, b.y);
  if constexpr (sizeof(V) > 8) a.z = f(a.z, b.z);
  if constexpr (sizeof(V) > 12) a.w = f(a.w, b.w);
  return a;
}

template <Vector V, class F>
__device__ V each(V a, F f) {
  return each(a, a, [f](float x, float) { return f(x); });
}

#define LUCIDA_VECTOR_OPERATOR(op)                              \
  template <Vector V>                                           \
  __device__ V operator op(V a, V b) {                          \
    return each(a, b, [](float x, float y) { return x op y; }); \
  }                                                             \
  template <Vector V>                                           \
  __device__ V operator op(V a, float y) {                      \
    return each(a, [y](float x) { return x op y; });            \
  }                                                             \
  template <Vector V>                                           \
  __device__ V operator op(float x, V b) {                      \
    return each(b, [x](float y) { return x op y; });            \
  }                                                             \
  template <Vector V, class T>                                  \
  __device__ V& operator op## = (V & a, T b) {                  \
    return a = a op b;                                          \
  }
LUCIDA_VECTOR_OPERATOR(+)
LUCIDA_VECTOR_OPERATOR(-)
LUCIDA_VECTOR_OPERATOR(*)
LUCIDA_VECTOR_OPERATOR(/)
#undef LUCIDA_VECTOR_OPERATOR

template <Vector V>
__device__ V operator-(V a) {
  return 0 - a;
}

template <Vector V>
__device__ float dot(V a, V b) {
  float sum = a.x * b.x + a.y * b.y;
  if constexpr (sizeof(V) > 8) sum += a.z * b.z;
  if constexpr (sizeof(V) > 12) sum += a.w * b.w;
  return sum;
}

template <Vector V>
__device__ float length(V a) {
  return sqrtf(dot(a, a));
}

template <Vector V>
__device__ V normalize(V a) {
  return a * (1 / length(a));
}

template <Vector V>
__device__ V cos(V a) {
  return each(a, [](float x) { return cosf(x); });
}

template <Vector V>
__device__ V sin(V a) {
  return each(a, [](float x) { return sinf(x); });
}

/// a where t is 0, and b where it is 1.
template <class V>
__device__ V mix(V a, V b, float t) {
  return a + (b - a) * t;
}

__device__ inline float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
__device__ inline float fract(float x) { return x - floorf(x); }

__device__ inline float smoothstep(float from, float to, float x) {
  const float t = clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

__device__ inline float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

__device__ inline float3 reflect(float3 direction, float3 normal) {
  return direction - 2 * dot(direction, normal) * normal;
}

__device__ inline float3 xyz(float4 a) { return {a.x, a.y, a.z}; }
