// Lays meshes out in the flat arrays that the kernels read.
#pragma once

#include "kernels/accel/mirrored_geometry.h"
#include "kernels/mesh/mesh.h"

namespace lucida::kernels {

/// By vertex. Each is empty if no mesh has it.
struct VertexAttributes {
  Mirrored<vec2> uvs[2];
  Mirrored<vec4> tangents;
  Mirrored<vec4> colors;
};

/// A mesh that is to become a BLAS.
struct MeshCopy {
  const Mesh* mesh;
  /// Applied to the vertices. A mirroring one keeps the front faces in front.
  glm::dmat4 transform{1};
  /// Of its faces, but for kSmoothFace.
  u32 tag = 0;
  bool deforms = false;
};

/// Appends a BLAS for each, with its vertices after those of the one before. Throws an Error if the faces
/// become too many to number.
void store_meshes(std::span<const MeshCopy> copies, Geometry& geometry, VertexAttributes& attributes);

}  // namespace lucida::kernels
