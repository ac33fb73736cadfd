// Rays into the open scene: a plain walk through its BVH, written to be read. The path tracer has a faster
// one.
#pragma once

#include <lucida/frame.h>
#include <lucida/vectors.cuh>

struct Ray {
  float3 origin;
  float3 direction;
};

struct Hit {
  bool found;
  /// In lengths of the ray's direction.
  float distance;
  float3 position;
  /// Of unit length, and on the side that the ray came from. The second ignores smooth shading.
  float3 normal;
  float3 flat_normal;
  /// The material's, without its textures.
  float3 color;
  float3 emission;
  /// How far rounding may have put `position` from the surface.
  float error;

  /// A ray that starts just clear of the surface.
  __device__ Ray leave(float3 direction) const {
    return {position + copysignf(error, dot(direction, flat_normal)) * flat_normal, direction};
  }
};

namespace lucida_picture_data {

constexpr int kTreeDepth = 48;
constexpr unsigned kNumberBits = (1U << 28) - 1;

/// A bit for each of the node's slots whose box the ray meets before `reach`.
__device__ inline unsigned slots_met(const Node& node, float3 origin, float3 inverse, float reach) {
  const float3 cell{__uint_as_float(node.cell_xy), __uint_as_float(node.cell_xy << 16), node.cell_z};
  const float3 corner = node.origin - origin;
  unsigned met = 0;
#pragma unroll
  for (int slot = 0; slot < 8; ++slot) {
    const auto side = [&](int high) {
      const float3 cells{float(node.planes[0][slot][high]), float(node.planes[1][slot][high]),
                         float(node.planes[2][slot][high])};
      return (corner + cells * cell) * inverse;
    };
    const float3 a = side(0);
    const float3 b = side(1);
    const float enter = fmaxf(fmaxf(fminf(a.x, b.x), fminf(a.y, b.y)), fmaxf(fminf(a.z, b.z), 0));
    const float exit = fminf(fminf(fmaxf(a.x, b.x), fmaxf(a.y, b.y)), fminf(fmaxf(a.z, b.z), reach));
    if (enter <= exit * 1.00001F) met |= 1U << slot;
  }
  return met;
}

/// Calls test(primitive) for all that the ray may meet, near ones first. That shortens `reach` when it finds
/// a hit, and ends the walk by making it negative.
template <class Test>
__device__ void walk(Tree tree, unsigned index, Ray ray, const float& reach, Test test) {
  const float3 inverse =
      each(ray.direction, [](float x) { return 1 / copysignf(fmaxf(fabsf(x), 1e-18F), x); });
  // A slot's number has a bit for each axis on whose high side it lies.
  const unsigned nearest = (inverse.x < 0 ? 1 : 0) | (inverse.y < 0 ? 2 : 0) | (inverse.z < 0 ? 4 : 0);
  struct Children {
    unsigned first;
    unsigned short all, pending;
  } stack[kTreeDepth];
  for (int level = 0;;) {
    const Node node = tree.nodes[index];
    const unsigned met = slots_met(node, ray.origin, inverse, reach);
    const unsigned primitives = node.slots >> 16;
    for (unsigned left = met * 0x101 & primitives; left != 0; left &= left - 1) {
      test(tree.primitives[node.first_primitive + __popc(primitives & (left - 1) & ~left)]);
      if (reach < 0) return;
    }
    Children children{node.first_child};
    children.all = node.slots >> 8 & 0xff;
    children.pending = children.all & met;
    if (children.pending == 0 && level == 0) return;
    if (children.pending == 0) children = stack[--level];
    unsigned order = 0;
    while ((children.pending >> (order ^ nearest) & 1) == 0) ++order;
    const unsigned bit = 1U << (order ^ nearest);
    index = children.first + __popc(children.all & (bit - 1));
    children.pending ^= bit;
    if (children.pending != 0) stack[level++] = children;
  }
}

/// Möller and Trumbore 1997: the distance, and the weights of the second and third corner. A miss is behind.
__device__ inline float3 meet_triangle(Ray ray, float3 a, float3 ab, float3 ac) {
  const float3 p = cross(ray.direction, ac);
  const float3 q = cross(ray.origin - a, ab);
  const float3 hit = float3{dot(ac, q), dot(ray.origin - a, p), dot(ray.direction, q)} / dot(ab, p);
  constexpr float kOverlap = 1e-6F;  // so that no ray slips between two triangles
  return hit.y >= -kOverlap && hit.z >= -kOverlap && hit.y + hit.z <= 1 + kOverlap ? hit : float3{-1, 0, 0};
}

__device__ inline float meet_unit_sphere(Ray ray) {
  const float scale = 1 / dot(ray.direction, ray.direction);
  const float middle = -dot(ray.origin, ray.direction) * scale;
  const float3 closest = ray.origin + middle * ray.direction;
  const float half = sqrtf((1 - dot(closest, closest)) * scale);  // NaN for a miss
  return middle - half > 0 ? middle - half : middle + half;
}

/// With kAnyHit it stops at the first hit, and sets only `found`.
template <bool kAnyHit>
__device__ Hit search(const Scene& scene, Ray ray, float reach) {
  Hit hit{};
  if (scene.object_tree.nodes == nullptr) return hit;
  const Object* owner = nullptr;
  walk(scene.object_tree, 0, ray, reach, [&](const Primitive& leaf) {
    const Object& object = scene.objects[leaf.x.id & kNumberBits];
    const auto to_mesh = [&object](float3 v, float w) {
      const float4 p{v.x, v.y, v.z, w};
      return float3{dot(object.to_mesh[0], p), dot(object.to_mesh[1], p), dot(object.to_mesh[2], p)};
    };
    const Ray local{to_mesh(ray.origin, 1), to_mesh(ray.direction, 0)};
    const auto closer = [&](float distance) {
      if (!(distance > 0 && distance < reach)) return false;
      reach = kAnyHit ? -1 : distance;
      owner = &object;
      return !kAnyHit;
    };
    if (object.root == kUnitSphere) {
      if (closer(meet_unit_sphere(local)))
        hit.normal = hit.flat_normal = local.origin + reach * local.direction;
      return;
    }
    walk(scene.mesh_trees, object.root, local, reach, [&](const Primitive& t) {
      const float3 a{t.x.a, t.y.a, t.z.a};
      const float3 ab = float3{t.x.b, t.y.b, t.z.b} - a;
      const float3 ac = float3{t.x.c, t.y.c, t.z.c} - a;
      const float3 at = meet_triangle(local, a, ab, ac);
      if (!closer(at.x)) return;
      const uint4 corners = scene.triangles[t.x.id & kNumberBits];
      hit.flat_normal = cross(ab, ac);
      hit.normal = (1 - at.y - at.z) * scene.normals[corners.x] + at.y * scene.normals[corners.y] +
                   at.z * scene.normals[corners.z];
    });
  });
  hit.found = owner != nullptr;
  if (kAnyHit || !hit.found) return hit;

  const auto to_world = [owner](float3 n, float3 side) {
    n = normalize(n.x * xyz(owner->to_mesh[0]) + n.y * xyz(owner->to_mesh[1]) + n.z * xyz(owner->to_mesh[2]));
    return dot(n, side) < 0 ? -n : n;
  };
  hit.flat_normal = to_world(hit.flat_normal, -ray.direction);
  hit.normal = dot(hit.normal, hit.normal) > 0 ? to_world(hit.normal, hit.flat_normal) : hit.flat_normal;
  hit.distance = reach;
  hit.position = ray.origin + reach * ray.direction;
  hit.color = owner->color;
  hit.emission = owner->emission;
  hit.error = 1e-5F * (length(hit.position) + reach * length(ray.direction));
  return hit;
}

}  // namespace lucida_picture_data
