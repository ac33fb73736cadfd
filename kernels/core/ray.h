// Rays and hits, sized for 16-byte loads and stores.
#pragma once

#include "kernels/core/vec.h"

namespace lucida {

/// Covers origin + t * direction for 0 < t < t_max.
struct alignas(16) Ray {
  vec3 origin;
  float t_max;
  vec3 direction;
  /// From 0 to 1; a moving sphere has covered this share of its motion.
  float time;
};

/// The point is (1 - u - v) * a + u * b + v * c of the face's corners.
struct alignas(16) Hit {
  float t;
  float u;
  float v;
  /// A face, a sphere with kSphereBit set, or kNone for a miss.
  u32 primitive;
};

constexpr u32 kSphereBit = 1U << 30;

/// A hit and the instance that its face belongs to: kNone for faces in world space.
struct InstanceHit {
  Hit hit;
  u32 instance;
};

}  // namespace lucida
