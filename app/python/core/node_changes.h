// A script's edits to nodes and their meshes. A value out of range throws a UsageError, and changes nothing.
#pragma once

#include "app/python/core/edited_scene.h"

namespace lucida::python {

/// A node as it lies in its parent. It turns and scales about its own origin.
struct Placement {
  glm::dvec3 position;
  /// These two are on top of the file's, as a Pose's are.
  vec3 rotation;
  vec3 scale;
};

Placement placement_of(const scene::Node& node);
void place(EditedScene& edited, Id<scene::Node> id, const Placement& placement);
/// To the world. It may not shear or mirror the node as its file has it.
void set_matrix(EditedScene& edited, Id<scene::Node> id, const glm::dmat4& matrix);

/// The first of that name or path under `top`, nearest first, or else `top` itself. No node is the scene.
Id<scene::Node> find_node(const scene::PosedScene& posed, Id<scene::Node> top, std::string_view path);

/// With normals of unit length, and with `smooth` made from its faces.
kernels::Mesh shaded(kernels::Mesh mesh, bool smooth);
/// Of the node's sole surface.
const kernels::Mesh& sole_mesh(const EditedScene& edited, Id<scene::Node> id);
/// For a sole surface that came from arrays, and its copies. Unless `normals` are given, a smooth mesh gets
/// new ones.
void set_vertices(EditedScene& edited, Id<scene::Node> id, std::vector<vec3> positions,
                  std::vector<vec3> normals);

}  // namespace lucida::python
