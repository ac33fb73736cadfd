// Turns a mesh primitive into a Mesh in its rest pose.
#pragma once

#include <array>

#include "app/io/gltf/document.h"
#include "kernels/mesh/mesh.h"

namespace lucida::io::gltf {

/// The TEXCOORD_n attributes that fill Mesh::uvs.
using UvSets = std::array<u64, 2>;

/// One way of building a primitive.
struct MeshPlan {
  Json primitive;
  UvSets uv_sets{0, 1};
  /// How many joints its skin has; 0 leaves out its influences.
  u32 joints = 0;
  /// False leaves out its morph targets, for a node that never weights them.
  bool morphs = false;
};

enum class Topology { kNone, kPoints, kTriangles };

/// None for lines, for points in Draco data, and for a primitive without positions.
Topology topology_of(const Json& primitive);

/// From the accessors alone. 0 for Draco data, which is counted as it is decoded.
u64 declared_corners(const Document& document, const Json& primitive);
u64 declared_triangles(const Document& document, const Json& primitive);

/// Points give a mesh without triangles. A broken morph target moves nothing, and `warning` then says why.
kernels::Mesh build_mesh(const Document& document, const MeshPlan& plan, std::string& warning);

}  // namespace lucida::io::gltf
