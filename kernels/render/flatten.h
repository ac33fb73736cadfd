// Lays a scene's meshes out in the flat arrays that the kernels read.
#pragma once

#include "kernels/bvh/geometry.h"
#include "kernels/render/scene_data.h"

namespace lucida {

/// A mesh that is used once is moved into world space, where one tree over all of them traces fastest. So are
/// emitters, whose faces are sampled one by one. Other meshes are stored once and placed.
struct FlatScene {
  Geometry geometry;
  std::vector<u32> placement_materials;
  std::vector<vec2> uvs[2];
  std::vector<vec4> tangents;
  std::vector<vec4> colors;
  /// Emissive faces come first.
  u32 light_faces = 0;
  /// All the kFaceFlags in use.
  u32 face_flags = 0;
  /// Subtracted from every position: a model far from the world's origin would lose its precision.
  vec3 origin{0};
  /// Relative to `origin`, over the whole motion.
  Bounds bounds;
};

FlatScene flatten(const SceneData& scene);

}  // namespace lucida
