#include "app/io/prepare/mesh_ops.h"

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

std::span<u32> corners(std::vector<uvec3>& triangles) {
  return {reinterpret_cast<u32*>(triangles.data()), 3 * triangles.size()};
}

/// Vertex i becomes vertex remap[i], or is dropped if that is kNone.
void renumber(Mesh& mesh, const std::vector<u32>& remap, std::size_t count) {
  for (u32& index : corners(mesh.triangles)) index = remap[index];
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
  if (mesh.triangles.empty()) return drop_unused_vertices(mesh);
  std::vector<meshopt_Stream> streams;
  for_each_attribute(mesh, [&]<class T>(std::vector<T>& values) {
    streams.push_back({values.data(), sizeof(T), sizeof(T)});
  });
  std::vector<u32> remap(mesh.positions.size());
  const std::span<u32> indices = corners(mesh.triangles);
  const std::size_t count = meshopt_generateVertexRemapMulti(remap.data(), indices.data(), indices.size(),
                                                             remap.size(), streams.data(), streams.size());
  renumber(mesh, remap, count);
}

std::vector<u32> compact_indices(std::vector<uvec3>& triangles) {
  const std::span<u32> indices = corners(triangles);
  if (indices.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(indices);
  std::vector<u32> used;
  if (highest - lowest > 16 * indices.size()) {
    used.assign(indices.begin(), indices.end());
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (u32& index : indices) index = static_cast<u32>(std::ranges::lower_bound(used, index) - used.begin());
    return used;
  }
  std::vector<u32> remap(std::size_t{highest} - lowest + 1, kNone);
  for (const u32 index : indices) remap[index - lowest] = 0;
  for (std::size_t i = 0; i < remap.size(); ++i) {
    if (remap[i] == kNone) continue;
    remap[i] = static_cast<u32>(used.size());
    used.push_back(static_cast<u32>(lowest + i));
  }
  if (used.size() <= highest) {
    for (u32& index : indices) index = remap[index - lowest];
  }
  return used;
}

Mesh gather(const Mesh& mesh, std::span<const u32> rows) {
  return {.positions = gather(mesh.positions, rows),
          .normals = gather(mesh.normals, rows),
          .tangents = gather(mesh.tangents, rows),
          .uvs = {gather(mesh.uvs[0], rows), gather(mesh.uvs[1], rows)},
          .colors = gather(mesh.colors, rows)};
}

void drop_unused_vertices(Mesh& mesh) {
  const std::vector<u32> used = compact_indices(mesh.triangles);
  if (used.size() < mesh.positions.size())
    for_each_attribute(mesh, [&](auto& values) { values = gather(values, used); });
}

void unweld(Mesh& mesh) {
  const std::span<u32> indices = corners(mesh.triangles);
  for_each_attribute(mesh, [&](auto& values) { values = gather(values, indices); });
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
             srgb_to_linear(color.z / white), color.w};
  }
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
