// The flat arrays that an acceleration structure is built over.
#pragma once

#include <vector>

#include "kernels/core/bounds.h"

namespace lucida::kernels {

struct alignas(16) Vertex {
  vec3 position;
  /// Octahedral; see pack_direction().
  u32 normal;
};

/// Reasons why a ray may pass through a face. A search names the ones that it wants to be asked about.
constexpr u32 kCutoutFace = 1U << 28;
constexpr u32 kCulledFace = 1U << 29;
constexpr u32 kClearFace = 1U << 30;
constexpr u32 kFaceFlags = kCutoutFace | kCulledFace | kClearFace;
/// The face is not where the world's tree has it: it is hidden, or an instance has taken it over.
constexpr u32 kMaskedFace = 1U << 31;
constexpr u32 kMaxFaces = 1U << 28;

struct alignas(16) Face {
  uvec3 vertices;
  /// Any of kFaceFlags and kMaskedFace; the other bits are the renderer's.
  u32 tag;
};

struct FaceRange {
  u32 first = 0;
  u32 count = 0;

  bool operator==(const FaceRange&) const = default;
};

/// The top three rows of a 4x4 matrix.
struct alignas(16) Affine {
  vec4 rows[3];

  bool operator==(const Affine&) const = default;
  LUCIDA_HD vec3 vector(vec3 v) const {
    return {dot(vec3(rows[0]), v), dot(vec3(rows[1]), v), dot(vec3(rows[2]), v)};
  }
  LUCIDA_HD vec3 translation() const { return {rows[0].w, rows[1].w, rows[2].w}; }
  LUCIDA_HD vec3 point(vec3 p) const { return vector(p) + translation(); }
  LUCIDA_HD vec3 transposed(vec3 v) const { return vec3(v.x * rows[0] + v.y * rows[1] + v.z * rows[2]); }
};

/// One use of a BLAS.
struct Instance {
  Affine to_world;
  Affine to_object;
  /// kNone switches the instance off.
  u32 blas = kNone;

  LUCIDA_HD bool enabled() const { return blas != kNone; }
  bool operator==(const Instance&) const = default;
};

struct alignas(16) Sphere {
  vec3 centre;
  /// 0 switches it off.
  float radius;
  vec3 motion;
  u32 tag;

  bool enabled() const { return radius > 0; }
  bool operator==(const Sphere&) const = default;
  LUCIDA_HD vec3 centre_at(float time) const { return centre + time * motion; }
};

/// The faces of a bottom-level tree.
struct Blas {
  FaceRange faces;
  u32 first_vertex = 0;
  /// Its vertices move, and its tree is then refitted.
  bool deforms = false;
  Bounds bounds;
};

struct Geometry {
  std::vector<Vertex> vertices;
  std::vector<Face> faces;
  /// Faces that are already in world space. Most scenes have nothing else, and need no second tree level.
  FaceRange world;
  /// One that lies among the world's faces gets a tree of its own only once it has an instance.
  std::vector<Blas> blases;
  std::vector<Instance> instances;
  std::vector<Sphere> spheres;

  vec3 corner(u32 face, int i) const { return vertices[faces[face].vertices[i]].position; }
  bool in_world(const Blas& blas) const { return blas.faces.first - world.first < world.count; }
  /// Both are empty for an object that is switched off.
  Bounds world_bounds(const Instance& instance) const;
  static Bounds world_bounds(const Sphere& sphere);
};

// Both leave room for the rounding of a transformed ray.
/// Over its whole motion.
Bounds swept_bounds(const Sphere& sphere);
Bounds transformed_bounds(const Affine& transform, const Bounds& box);

}  // namespace lucida::kernels
