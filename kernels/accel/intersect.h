// A ray against a wide node, a triangle and a sphere.
#pragma once

#include "kernels/accel/layout.h"
#include "kernels/core/intrinsics.h"
#include "kernels/core/ray.h"

namespace lucida::kernels {

/// A ray prepared for box tests.
class BoxRay {
 public:
  LUCIDA_HD void set(vec3 origin, vec3 direction) {
    origin_ = origin;
    for (int axis = 0; axis < 3; ++axis) {
      inverse_[axis] = 1.0F / copysignf(fmaxf(fabsf(direction[axis]), 1e-18F), direction[axis]);
      entry_weights_[axis] = inverse_[axis] < 0 ? kHighWeight : kLowWeight;
    }
    near_slots_ = (inverse_.x < 0 ? 0xaaU : 0x55U) | (inverse_.y < 0 ? 0xcc00U : 0x3300U) |
                  (inverse_.z < 0 ? 0xf00000U : 0x0f0000U);
  }

  /// A bit for each slot whose box the ray meets before 1 / inverse_t. Never misses one to rounding.
  LUCIDA_HD u32 intersect(const WideNode& node, float inverse_t) const {
    const auto [step, entry_start, exit_start] = grid_of(node, inverse_t);
    u32 hits = 0;
#pragma unroll
    for (int slot = 7; slot >= 0; --slot) {
      vec3 entry;
      vec3 exit;
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        const u32 word = node.planes[axis][slot / 2];
        const u32 weights = entry_weights_[axis];
        entry[axis] = saturated_fma(plane(weights, word, slot), step[axis], entry_start[axis]);
        exit[axis] = saturated_fma(plane(weights ^ (kLowWeight | kHighWeight), word, slot), step[axis],
                                   exit_start[axis]);
      }
      hits = shift_in_sign(hits, max3(entry.x, entry.y, entry.z) - min3(exit.x, exit.y, exit.z));
    }
    return hits;
  }

  /// The same for the node's whole grid, so it is true if intersect() would find any slot.
  LUCIDA_HD bool meets(const WideNode& node, float inverse_t) const {
    const auto [step, entry_start, exit_start] = grid_of(node, inverse_t);
    vec3 entry;
    vec3 exit;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const bool falls = inverse_[axis] < 0;
      entry[axis] = saturated_fma(falls ? kBias + 255 : kBias, step[axis], entry_start[axis]);
      exit[axis] = saturated_fma(falls ? kBias : kBias + 255, step[axis], exit_start[axis]);
    }
    return max3(entry.x, entry.y, entry.z) < min3(exit.x, exit.y, exit.z);
  }

  /// The bit of the slot that the ray reaches first, of those in the low byte of `slots`.
  LUCIDA_HD u32 nearest(u32 slots) const {
    slots &= 0xffU;
#pragma unroll
    for (int axis = 2; axis >= 0; --axis) {
      const u32 near = slots & (near_slots_ >> (8 * axis));
      if (near != 0) slots = near;
    }
    return slots;
  }

 private:
  static constexpr u32 kLowWeight = 0x100;
  static constexpr u32 kHighWeight = 0x1000000;
  static constexpr float kBias = 32768;

  /// A plane's distance is its biased coordinate times the step, plus a start. Distances are in units of the
  /// ray's length, so the free saturation clamps them to both of its ends.
  struct Grid {
    vec3 step;
    vec3 entry_start;
    vec3 exit_start;
  };

  LUCIDA_HD Grid grid_of(const WideNode& node, float inverse_t) const {
    const vec3 inverse = inverse_ * inverse_t;
    const vec3 start = (node.origin - origin_) * inverse;
    Grid grid{node.cell() * inverse, {}, {}};
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      grid.entry_start[axis] = fmaf(-kBias, grid.step[axis], start[axis]);
      grid.exit_start[axis] = fmaf(1e-6F, fabsf(start[axis]), grid.entry_start[axis]);
    }
    return grid;
  }

  /// kBias + a grid coordinate. One dot product picks the low or the high byte and drops it into the
  /// mantissa.
  static LUCIDA_HD float plane(u32 weights, u32 word, int slot) {
    return bits_float(dot_bytes(weights, word, slot % 2 == 1, float_bits(kBias)));
  }

  vec3 origin_;
  vec3 inverse_;
  u32 entry_weights_[3];
  /// A byte an axis: the slots on the side that the ray comes from.
  u32 near_slots_;
};

/// A ray prepared for the watertight triangle test of Woop, Benthin and Wald 2013.
class TriangleRay {
 public:
  struct Corners {
    PrimitiveRow x, y, z;
  };

  LUCIDA_HD void set(vec3 origin, vec3 direction) {
    const vec3 size = abs(direction);
    x_axis_ = size.z >= fmaxf(size.x, size.y) ? 0 : size.x >= size.y ? 1 : 2;
    origin_ = rotated(origin);
    const vec3 d = rotated(direction);
    shear_.z = 1.0F / d.z;
    shear_.x = -d.x * shear_.z;
    shear_.y = -d.y * shear_.z;
  }

  /// The primitive with its axes in this ray's order.
  LUCIDA_HD Corners fetch(const LeafPrimitive& primitive) const {
    return {load(&primitive.rows[x_axis_]), load(&primitive.rows[x_axis_ == 2 ? 0 : x_axis_ + 1]),
            load(&primitive.rows[x_axis_ == 0 ? 2 : x_axis_ - 1])};
  }

  /// Fills in t, u and v if the ray meets the triangle.
  LUCIDA_HD bool intersect(const Corners& corners, Hit& hit) const {
    const vec3 z = corners.z.corners - origin_.z;
    vec3 x = corners.x.corners - origin_.x;
    vec3 y = corners.y.corners - origin_.y;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      x[i] = fmaf(z[i], shear_.x, x[i]);
      y[i] = fmaf(z[i], shear_.y, y[i]);
    }
    const float a = unfused_difference(x[2], y[1], y[2], x[1]);
    const float b = unfused_difference(x[0], y[2], y[0], x[2]);
    const float c = unfused_difference(x[1], y[0], y[1], x[0]);
    const bool inside = (a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0);
    const float scale = 1.0F / (a + b + c);
    hit.t = fmaf(a, z[0], fmaf(b, z[1], c * z[2])) * scale * shear_.z;
    hit.u = b * scale;
    hit.v = c * scale;
    return inside && hit.t > 0;
  }

 private:
  LUCIDA_HD vec3 rotated(vec3 v) const {
    return x_axis_ == 0 ? v : x_axis_ == 1 ? vec3(v.y, v.z, v.x) : vec3(v.z, v.x, v.y);
  }

  vec3 origin_;
  vec3 shear_;
  /// The axes are rotated so that the direction's largest component is z.
  u32 x_axis_;
};

/// The distance to the first crossing, or infinity. The direction is a unit vector. This form keeps its
/// precision for small, distant spheres (Haines and others 2019).
LUCIDA_HD float intersect_sphere(const Sphere& sphere, const Ray& ray) {
  const vec3 to_centre = sphere.centre_at(ray.time) - ray.origin;
  const float closest = dot(to_centre, ray.direction);
  const float half_chord_squared = sqr(sphere.radius) - length_squared(to_centre - closest * ray.direction);
  if (!(half_chord_squared > 0)) return kInfinity;
  const float far_root = closest + copysignf(sqrtf(half_chord_squared), closest);
  const float near_root = (length_squared(to_centre) - sqr(sphere.radius)) / far_root;
  const float first = fminf(near_root, far_root);
  const float second = fmaxf(near_root, far_root);
  return first > 0 ? first : second > 0 ? second : kInfinity;
}

}  // namespace lucida::kernels
