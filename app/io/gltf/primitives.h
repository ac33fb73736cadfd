// Turns a mesh primitive into a Mesh, morphed and skinned.
#pragma once

#include <array>

#include "app/io/gltf/document.h"
#include "kernels/geometry/scene_data.h"

namespace lucida::gltf {

/// The TEXCOORD_n attributes that fill Mesh::uvs.
using UvSets = std::array<u64, 2>;

/// One way of building a primitive.
struct MeshRecipe {
  Json primitive;
  UvSets uv_sets{0, 1};
  std::vector<float> morph_weights;
  /// From the bind pose to world space; empty if the node has no skin.
  std::vector<glm::mat4> joints;
};

/// False for points and lines, and for a primitive without positions.
bool has_triangles(const Json& primitive);

/// From the accessors alone. 0 for Draco data, which is counted as it is decoded.
u64 declared_triangles(const Document& document, const Json& primitive);

Mesh build_mesh(const Document& document, const MeshRecipe& recipe);

}  // namespace lucida::gltf
