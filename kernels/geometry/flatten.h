// Lays a scene's meshes out in the flat arrays that the kernels read.
#pragma once

#include "kernels/geometry/geometry.h"
#include "kernels/geometry/scene_data.h"

namespace lucida {

/// A mesh that is used once is baked: moved into world space, where one tree over all of them traces fastest.
/// Other meshes are stored once as they are. Either way, each is a shape of the geometry.
struct FlatScene {
  /// Has no placements or spheres, which come from an arrangement.
  Geometry geometry;
  std::vector<vec2> uvs[2];
  std::vector<vec4> tangents;
  std::vector<vec4> colors;

  /// By instance.
  std::vector<u32> shapes;
  /// The shapes below this number are baked.
  u32 baked_shapes = 0;
  /// By shape: what its faces' tags are, but for kSmoothFace.
  std::vector<u32> tags;
  /// By mesh, in its own coordinates.
  std::vector<Bounds> mesh_bounds;
  /// Subtracted from every position: a model far from the world's origin would lose its precision.
  vec3 origin{0};

  /// From a mesh's coordinates to the flat scene's.
  glm::dmat4 transform(const SceneInstance& instance) const;
  /// Of all that is not hidden, over its whole motion. Not relative to `origin`.
  Bounds bounds(const Arrangement& arrangement) const;
};

FlatScene flatten(const SceneData& scene);

Affine top_rows(const glm::dmat4& m);

}  // namespace lucida
