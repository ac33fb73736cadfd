#include "kernels/storage/mesh_storage.h"

#include <glm/matrix.hpp>

#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/core/sampling.h"
#include "kernels/exec/parallel.h"
#include "kernels/geometry/scene_view.h"

namespace lucida::kernels {
namespace {

void write_mesh(const MeshCopy& copy, Blas& blas, Geometry& geometry, VertexAttributes& attributes) {
  const Mesh& mesh = *copy.mesh;
  const glm::dmat3 linear(copy.transform);
  const bool mirrored = determinant(linear) < 0;
  const glm::dmat3 normal_matrix = transpose(inverse(linear));
  const auto unit = [](glm::dvec3 v) { return unit_or(normalize(v), vec3(0)); };
  std::vector<u8> has_normal(mesh.positions.size());
  parallel_for(mesh.positions.size(), [&](std::size_t i) {
    const std::size_t to = blas.first_vertex + i;
    const vec3 normal = mesh.normals.empty() ? vec3(0) : unit(normal_matrix * glm::dvec3(mesh.normals[i]));
    has_normal[i] = normal != vec3(0) ? 1 : 0;
    geometry.vertices[to] = {copy.transform * glm::dvec4(mesh.positions[i], 1),
                             has_normal[i] != 0 ? pack_direction(normal) : 0};
    if (!mesh.tangents.empty()) {
      const vec4 tangent = mesh.tangents[i];
      attributes.tangents.host[to] = {unit(linear * glm::dvec3(tangent)), mirrored ? -tangent.w : tangent.w};
    }
    if (!mesh.uvs[0].empty()) attributes.uvs[0].host[to] = mesh.uvs[0][i];
    if (!mesh.uvs[1].empty()) attributes.uvs[1].host[to] = mesh.uvs[1][i];
    if (!mesh.colors.empty()) attributes.colors.host[to] = mesh.colors[i];
  });
  parallel_for(mesh.triangles.size(), [&](std::size_t i) {
    uvec3 corners = mesh.triangles[i];
    if (mirrored) std::swap(corners.y, corners.z);
    const bool smooth = (has_normal[corners.x] & has_normal[corners.y] & has_normal[corners.z]) != 0;
    geometry.faces[blas.faces.first + i] = {corners + blas.first_vertex,
                                            copy.tag | (smooth ? kSmoothFace : 0)};
  });
  Bounds box;
  for (std::size_t i = 0; i < mesh.positions.size(); ++i)
    box.grow(geometry.vertices[blas.first_vertex + i].position);
  if (!mesh.triangles.empty()) blas.bounds = box;
}

}  // namespace

void store_meshes(std::span<const MeshCopy> copies, Geometry& geometry, VertexAttributes& attributes) {
  const std::size_t first_blas = geometry.blases.size();
  std::size_t vertices = geometry.vertices.size();
  std::size_t faces = geometry.faces.size();
  for (const MeshCopy& copy : copies) {
    geometry.blases.push_back(
        {.faces = {static_cast<u32>(faces), static_cast<u32>(copy.mesh->triangles.size())},
         .first_vertex = static_cast<u32>(vertices),
         .deforms = copy.deforms});
    vertices += copy.mesh->positions.size();
    faces += copy.mesh->triangles.size();
    if (faces >= kMaxFaces || vertices >= kNone)
      throw Error(formatted("the scene has more than {} distinct triangles", kMaxFaces - 1));
  }
  geometry.vertices.resize(vertices);
  geometry.faces.resize(faces);
  const auto extend = [vertices]<class T>(Mirrored<T>& stored, const std::vector<T>& given, T blank) {
    if (!given.empty() || !stored.host.empty()) stored.host.resize(vertices, blank);
  };
  for (const MeshCopy& copy : copies) {
    for (int set = 0; set < 2; ++set) extend(attributes.uvs[set], copy.mesh->uvs[set], vec2(0));
    extend(attributes.tangents, copy.mesh->tangents, vec4(0));
    extend(attributes.colors, copy.mesh->colors, vec4(1));
  }
  parallel_for(copies.size(), [&](std::size_t i) {
    write_mesh(copies[i], geometry.blases[first_blas + i], geometry, attributes);
  });
}

}  // namespace lucida::kernels
