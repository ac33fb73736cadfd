// Picks out the few faces of a model that may lie in one plane with a rival, at the cost of one hash each.
#pragma once

#include <span>

#include <glm/mat4x3.hpp>

#include "app/io/reading/loading.h"

namespace lucida::io {

/// A mesh in coordinates in which its whole model fits the unit sphere.
struct PlacedMesh {
  const kernels::Mesh* mesh = nullptr;
  glm::mat4x3 to_model{1};
  /// Faces that look the same way are rivals if their groups differ. Those that look opposite ways always
  /// are.
  u32 group = 0;
};

struct PlacedFace {
  vec3 corners[3];
  /// Of unit length, on the front side.
  vec3 normal;
  float area = 0;
  /// Which PlacedMesh, and which of its triangles.
  u32 mesh = 0;
  u32 triangle = 0;
};

/// In the order of the meshes and their triangles. Some have no rival after all, and none is without area.
std::vector<PlacedFace> faces_in_shared_planes(std::span<const PlacedMesh> meshes, const Loading& loading);

}  // namespace lucida::io
