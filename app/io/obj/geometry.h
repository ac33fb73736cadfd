// An OBJ file's vertices and faces, and the meshes that they make.
#pragma once

#include <array>

#include "kernels/mesh/mesh.h"

namespace lucida::io::obj {

struct Vertices {
  std::vector<vec3> positions;
  /// Empty, or one a position; alpha is 0 where the file gives none.
  std::vector<vec4> colors;
  /// V runs down.
  std::vector<vec2> uvs;
  std::vector<vec3> normals;

  /// These positions as a point cloud. It has normals if the file has one for each position.
  kernels::Mesh cloud(const std::vector<u32>& rows) const;
};

/// Triangles whose corners index positions, UVs and normals apart.
class Faces {
 public:
  /// Each corner is a position, a UV and a normal; the last two may be kNone.
  void add(const std::array<uvec3, 3>& corners);

  bool has_colors(const Vertices& vertices) const;
  /// Leaves this empty.
  kernels::Mesh take_mesh(const Vertices& vertices, bool with_colors);

 private:
  /// The lists of UVs and normals end at the last triangle that has any.
  std::array<std::vector<uvec3>, 3> indices_;
};

}  // namespace lucida::io::obj
