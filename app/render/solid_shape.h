// What a mesh encloses, if anything.
#pragma once

#include "kernels/core/bounds.h"
#include "kernels/mesh/mesh.h"

namespace lucida::render {

/// In the mesh's own coordinates.
struct SolidShape {
  Bounds bounds;
  /// Its faces surround a volume, and face away from that.
  bool closed = false;
  /// All its faces lie in one plane.
  bool flat = false;
  /// The mean of its faces' normals, by their area.
  vec3 facing{0};
  /// Twice the volume over the area: the thickness of a wall. Only if closed.
  float thickness = 0;

  static SolidShape of(const kernels::Mesh& mesh);
};

/// With each face moved out by about `distance`. Vertices in one place stay together.
kernels::Mesh inflated(const kernels::Mesh& mesh, float distance);

}  // namespace lucida::render
