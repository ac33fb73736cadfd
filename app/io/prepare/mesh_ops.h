// Edits to a mesh that keep its attributes in step.
#pragma once

#include <span>

#include "app/io/reading/loading.h"

namespace lucida::io {

/// Merges vertices that agree in every attribute, and drops those that no triangle uses.
void weld(kernels::Mesh& mesh);
void drop_unused_vertices(kernels::Mesh& mesh);
/// Numbers the vertices that the triangles use from 0, keeping their order, and returns their old numbers.
/// The time that it takes does not depend on how many vertices are not used.
std::vector<u32> compact_indices(std::vector<uvec3>& triangles);
/// These rows of `values`, which has `width` to a row; empty if it is.
template <class T>
std::vector<T> gather(const std::vector<T>& values, std::span<const u32> rows, std::size_t width = 1) {
  std::vector<T> result(values.empty() ? 0 : rows.size() * width);
  for (std::size_t i = 0; i < rows.size() && !values.empty(); ++i) {
    for (std::size_t k = 0; k < width; ++k) result[i * width + k] = values[rows[i] * width + k];
  }
  return result;
}
/// The mesh's vertices at `rows`, with no triangles.
kernels::Mesh gather(const kernels::Mesh& mesh, std::span<const u32> rows);
/// Replaces the mesh's vertices by those at `rows`, and leaves its triangles as they are.
void keep_vertices(kernels::Mesh& mesh, std::span<const u32> rows);
/// Gives every corner its own vertex: triangle t becomes (3t, 3t + 1, 3t + 2).
void unweld(kernels::Mesh& mesh);
/// Takes a tangent for each corner, and copies each vertex whose corners disagree.
void set_corner_tangents(kernels::Mesh& mesh, const std::vector<vec4>& tangents);
/// Each also takes the attribute out of the morph targets.
void clear_normals(kernels::Mesh& mesh);
void clear_tangents(kernels::Mesh& mesh);

/// Scales a vertex's weights to sum to 1. If they have no positive sum, joint `fallback` alone moves the
/// vertex, and it returns false.
bool normalize_weights(std::span<kernels::JointWeight> influences, u32 fallback);

/// Replaces the normals. Faces that meet at more than `crease_degrees` keep a sharp edge.
void generate_normals(kernels::Mesh& mesh, float crease_degrees, const Loading& loading);

/// In degrees: rounds scans and tessellated curves, and leaves an icosahedron (41.8) faceted.
constexpr float kDefaultCrease = 40;

/// Welds the mesh, and gives one without normals smooth ones, unless that would change nothing or the crease
/// angle is 0.
void smooth_and_weld(kernels::Mesh& mesh, float crease_degrees, const Loading& loading);

/// Splits a polygon of n corners, concave or not, into n - 2 triangles of indices into `polygon`. Throws for
/// a concave one of more than 20,000 corners.
void triangulate(std::span<const vec3> positions, std::span<const u32> polygon,
                 std::vector<uvec3>& triangles);

/// Makes the sRGB colours of scanners and mesh editors linear. They run from 0 to `white`, or to
/// 255 or 65535 if their values show it.
void decode_display_colors(std::vector<vec4>& colors, float white);

/// Tangents along +U, with the bitangent towards the top of the image, weighted as MikkTSpace does
/// (Mikkelsen 2008). Vertices on a mirror seam are split. The mesh needs unit normals and that UV set.
void generate_tangents(kernels::Mesh& mesh, u32 uv_set);

/// A unit vector at right angles to a unit normal.
vec3 any_tangent(vec3 normal);
/// Zero for a triangle without area.
vec3 face_normal(const kernels::Mesh& mesh, uvec3 triangle);
/// In radians, at corner 0, 1 or 2.
float corner_angle(const kernels::Mesh& mesh, uvec3 triangle, int corner);

}  // namespace lucida::io
