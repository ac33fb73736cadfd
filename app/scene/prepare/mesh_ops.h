// Edits to a mesh that keep its attributes in step.
#pragma once

#include <span>

#include "kernels/render/scene_data.h"

namespace lucida {

/// Merges vertices that agree in every attribute, and drops those that no triangle uses.
void weld(Mesh& mesh);
void drop_unused_vertices(Mesh& mesh);
/// Gives every corner its own vertex: triangle t becomes (3t, 3t + 1, 3t + 2).
void unweld(Mesh& mesh);

/// Moves each vertex by its own matrix, as skinning does.
void transform_vertices(Mesh& mesh, std::span<const glm::mat4> matrices);

/// Replaces the normals, and leaves the mesh welded. Faces that meet at more than `crease_degrees` keep a
/// sharp edge.
void generate_normals(Mesh& mesh, float crease_degrees);

/// Tangents along +U, with the bitangent towards the top of the image, weighted as MikkTSpace does
/// (Mikkelsen 2008). Vertices on a mirror seam are split. The mesh needs unit normals and that UV set.
void generate_tangents(Mesh& mesh, u32 uv_set);

/// The unit vector along `v` at any magnitude, or zero if it has no direction.
vec3 unit_or_zero(const glm::dvec3& v);
/// A unit vector at right angles to a unit normal.
vec3 any_tangent(vec3 normal);
/// Zero for a triangle without area.
vec3 face_normal(const Mesh& mesh, uvec3 triangle);
/// In radians, at corner 0, 1 or 2.
float corner_angle(const Mesh& mesh, uvec3 triangle, int corner);

}  // namespace lucida
