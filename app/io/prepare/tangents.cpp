// Tangent frames from texture coordinates.
#include <array>

#include "app/io/prepare/mesh_ops.h"

namespace lucida::io {
namespace {

struct FaceTangent {
  /// Along +U; zero where the UVs or the positions have no area.
  vec3 direction{0};
  bool mirrored = false;
};

FaceTangent face_tangent(const kernels::Mesh& mesh, const std::vector<vec2>& uvs, uvec3 triangle) {
  const glm::dvec3 e1 = mesh.positions[triangle.y] - mesh.positions[triangle.x];
  const glm::dvec3 e2 = mesh.positions[triangle.z] - mesh.positions[triangle.x];
  const glm::dvec2 d1 = uvs[triangle.y] - uvs[triangle.x];
  const glm::dvec2 d2 = uvs[triangle.z] - uvs[triangle.x];
  const double area = d1.x * d2.y - d2.x * d1.y;
  const glm::dvec3 normal = mesh.normals[triangle.x] + mesh.normals[triangle.y] + mesh.normals[triangle.z];
  // V runs down the image, so an unmirrored triangle has a negative area in UV.
  return {kernels::unit_or_zero((e1 * d2.y - e2 * d1.y) * area), area * dot(cross(e1, e2), normal) > 0};
}

}  // namespace

void generate_tangents(kernels::Mesh& mesh, u32 uv_set) {
  clear_tangents(mesh);
  weld(mesh);

  // Each vertex sums its unmirrored and its mirrored faces apart: together they would cancel.
  std::vector<std::array<vec3, 2>> sums(mesh.positions.size(), {vec3(0), vec3(0)});
  std::vector<FaceTangent> faces;
  faces.reserve(mesh.triangles.size());
  for (const uvec3 triangle : mesh.triangles) {
    const FaceTangent& face = faces.emplace_back(face_tangent(mesh, mesh.uvs[uv_set], triangle));
    for (int c = 0; c < 3; ++c) {
      const vec3 normal = mesh.normals[triangle[c]];
      sums[triangle[c]][face.mirrored] +=
          corner_angle(mesh, triangle, c) *
          kernels::unit_or_zero(face.direction - dot(face.direction, normal) * normal);
    }
  }

  std::vector<vec4> tangents;
  tangents.reserve(3 * faces.size());
  for (std::size_t t = 0; t < faces.size(); ++t) {
    for (int c = 0; c < 3; ++c) {
      const u32 vertex = mesh.triangles[t][c];
      // A degenerate face borrows from its neighbours, whichever way they face.
      const bool mirrored = faces[t].direction != vec3(0)
                                ? faces[t].mirrored
                                : sums[vertex][0] == vec3(0) && sums[vertex][1] != vec3(0);
      const vec3 sum = sums[vertex][mirrored];
      tangents.emplace_back(sum != vec3(0) ? kernels::unit_or_zero(sum) : any_tangent(mesh.normals[vertex]),
                            mirrored ? -1 : 1);
    }
  }
  set_corner_tangents(mesh, tangents);
}

}  // namespace lucida::io
