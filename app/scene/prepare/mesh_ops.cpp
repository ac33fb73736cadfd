#include "app/scene/prepare/mesh_ops.h"

#include <algorithm>

#include <glm/mat3x3.hpp>
#include <meshoptimizer.h>

#include "kernels/core/color.h"

namespace lucida {
namespace {

template <class Visit>
void for_each_attribute(Mesh& mesh, const Visit& visit) {
  const auto if_present = [&visit](auto& values) {
    if (!values.empty()) visit(values);
  };
  if_present(mesh.positions);
  if_present(mesh.normals);
  if_present(mesh.tangents);
  if_present(mesh.uvs[0]);
  if_present(mesh.uvs[1]);
  if_present(mesh.colors);
}

std::span<u32> corners(Mesh& mesh) {
  return {reinterpret_cast<u32*>(mesh.triangles.data()), 3 * mesh.triangles.size()};
}

/// Vertex i becomes vertex remap[i], or is dropped if that is kNone.
void renumber(Mesh& mesh, const std::vector<u32>& remap, std::size_t count) {
  for (u32& index : corners(mesh)) index = remap[index];
  for_each_attribute(mesh, [&]<class T>(std::vector<T>& values) {
    std::vector<T> kept(count);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (remap[i] != kNone) kept[remap[i]] = values[i];
    }
    values = std::move(kept);
  });
}

}  // namespace

void weld(Mesh& mesh) {
  if (mesh.positions.empty()) return;
  std::vector<meshopt_Stream> streams;
  for_each_attribute(mesh, [&]<class T>(std::vector<T>& values) {
    streams.push_back({values.data(), sizeof(T), sizeof(T)});
  });
  std::vector<u32> remap(mesh.positions.size());
  const std::span<u32> indices = corners(mesh);
  const std::size_t count = meshopt_generateVertexRemapMulti(remap.data(), indices.data(), indices.size(),
                                                             remap.size(), streams.data(), streams.size());
  renumber(mesh, remap, count);
}

void drop_unused_vertices(Mesh& mesh) {
  std::vector<u32> remap(mesh.positions.size(), kNone);
  for (const u32 index : corners(mesh)) remap[index] = 0;
  u32 count = 0;
  for (u32& index : remap) {
    if (index != kNone) index = count++;
  }
  if (count < remap.size()) renumber(mesh, remap, count);
}

void unweld(Mesh& mesh) {
  const std::span<u32> indices = corners(mesh);
  for_each_attribute(mesh, [&]<class T>(std::vector<T>& values) {
    std::vector<T> spread(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) spread[i] = values[indices[i]];
    values = std::move(spread);
  });
  for (u32 i = 0; i < indices.size(); ++i) indices[i] = i;
}

void transform_vertices(Mesh& mesh, std::span<const glm::mat4> matrices) {
  std::size_t mirrored = 0;
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    mesh.positions[i] = matrices[i] * vec4(mesh.positions[i], 1);
    const glm::dmat3 m(matrices[i]);
    // The cofactors turn normals as the inverse transpose does, and exist for a singular matrix too.
    const glm::dmat3 cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    const double side = dot(m[0], cofactors[0]) < 0 ? -1 : 1;
    if (side < 0) ++mirrored;
    if (!mesh.normals.empty()) mesh.normals[i] = unit_or_zero(side * cofactors * glm::dvec3(mesh.normals[i]));
    if (!mesh.tangents.empty()) {
      mesh.tangents[i] = vec4(unit_or_zero(m * glm::dvec3(mesh.tangents[i])), side * mesh.tangents[i].w);
    }
  }
  if (2 * mirrored > matrices.size()) {
    for (uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
  }
}

void decode_display_colors(std::vector<vec4>& colors, float white) {
  float peak = 0;
  for (const vec4 color : colors) peak = std::max(peak, max_component(color));
  if (peak > 2) white = peak > 256 ? 65535 : 255;
  for (vec4& color : colors) {
    color = {srgb_to_linear(color.x / white), srgb_to_linear(color.y / white),
             srgb_to_linear(color.z / white), 1};
  }
}

vec3 unit_or_zero(const glm::dvec3& v) {
  const double size = length(v);
  return size > 0 && std::isfinite(size) ? vec3(v / size) : vec3(0);
}

vec3 any_tangent(vec3 normal) {
  return normalize(cross(std::abs(normal.y) < 0.9F ? vec3(0, 1, 0) : vec3(0, 0, -1), normal));
}

vec3 face_normal(const Mesh& mesh, uvec3 triangle) {
  const glm::dvec3 origin = mesh.positions[triangle.x];
  return unit_or_zero(cross(glm::dvec3(mesh.positions[triangle.y]) - origin,
                            glm::dvec3(mesh.positions[triangle.z]) - origin));
}

float corner_angle(const Mesh& mesh, uvec3 triangle, int corner) {
  const auto edge = [&](int step) {
    return unit_or_zero(mesh.positions[triangle[(corner + step) % 3]] - mesh.positions[triangle[corner]]);
  };
  return std::acos(std::clamp(dot(edge(1), edge(2)), -1.0F, 1.0F));
}

}  // namespace lucida
