#include "app/io/prepare/mesh_ops.h"

#include <algorithm>
#include <numeric>

#include <meshoptimizer.h>

#include "kernels/core/color.h"

namespace lucida::io {
namespace {

/// Calls visit(from's, to's, values a vertex) for each attribute that `from` has. The two may be one mesh.
template <class Visit>
void for_each_attribute(const kernels::Mesh& from, kernels::Mesh& to, const Visit& visit) {
  const std::size_t vertices = from.positions.size();
  const auto one = [&](const auto& source, auto& result) {
    if (!source.empty()) visit(source, result, source.size() / vertices);
  };
  const auto all = [&one](const auto& source, auto& result) {
    one(source.positions, result.positions);
    one(source.normals, result.normals);
    one(source.tangents, result.tangents);
    one(source.uvs[0], result.uvs[0]);
    one(source.uvs[1], result.uvs[1]);
    one(source.colors, result.colors);
  };
  all(from, to);
  one(from.influences, to.influences);
  to.targets.resize(from.targets.size());
  for (std::size_t i = 0; i < from.targets.size(); ++i) all(from.targets[i], to.targets[i]);
}

void gather_into(const kernels::Mesh& from, std::span<const u32> rows, kernels::Mesh& to) {
  for_each_attribute(from, to, [rows](const auto& source, auto& result, std::size_t width) {
    result = gather(source, rows, width);
  });
}

std::span<u32> corners(std::vector<uvec3>& triangles) {
  return {reinterpret_cast<u32*>(triangles.data()), 3 * triangles.size()};
}

/// Numbers the distinct rows of the streams in the order in which `indices` first names them, and rewrites
/// `indices` to match. Returns a row for each number.
std::vector<u32> merge_rows(std::vector<meshopt_Stream> streams, std::size_t count, std::span<u32> indices) {
  constexpr std::size_t kMostStreams = 16;
  std::vector<u32> remap(count);
  // More streams than meshoptimizer takes are folded into one, of the numbers that they give.
  std::vector<u32> folded;
  for (;;) {
    const std::size_t first = streams.size() - std::min(streams.size(), kMostStreams);
    const std::size_t distinct = meshopt_generateVertexRemapMulti(
        remap.data(), indices.data(), indices.size(), count, &streams[first], streams.size() - first);
    if (first == 0) {
      std::vector<u32> rows(distinct);
      for (u32& index : indices) {
        rows[remap[index]] = index;
        index = remap[index];
      }
      return rows;
    }
    folded = remap;
    streams.resize(first);
    streams.push_back({folded.data(), sizeof(u32), sizeof(u32)});
  }
}

}  // namespace

void weld(kernels::Mesh& mesh) {
  if (mesh.triangles.empty()) return drop_unused_vertices(mesh);
  std::vector<meshopt_Stream> streams;
  for_each_attribute(mesh, mesh,
                     [&]<class T>(const std::vector<T>& values, auto& /*same*/, std::size_t width) {
                       for (std::size_t k = 0; k < width; ++k)
                         streams.push_back({&values[k], sizeof(T), width * sizeof(T)});
                     });
  keep_vertices(mesh, merge_rows(std::move(streams), mesh.positions.size(), corners(mesh.triangles)));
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

kernels::Mesh gather(const kernels::Mesh& mesh, std::span<const u32> rows) {
  kernels::Mesh result;
  gather_into(mesh, rows, result);
  return result;
}

void keep_vertices(kernels::Mesh& mesh, std::span<const u32> rows) { gather_into(mesh, rows, mesh); }

void drop_unused_vertices(kernels::Mesh& mesh) {
  const std::vector<u32> used = compact_indices(mesh.triangles);
  if (used.size() < mesh.positions.size()) keep_vertices(mesh, used);
}

void unweld(kernels::Mesh& mesh) {
  const std::span<u32> indices = corners(mesh.triangles);
  keep_vertices(mesh, indices);
  std::iota(indices.begin(), indices.end(), 0);
}

void set_corner_tangents(kernels::Mesh& mesh, const std::vector<vec4>& tangents) {
  if (mesh.triangles.empty()) return;
  const std::span<u32> indices = corners(mesh.triangles);
  const std::vector<u32> vertices(indices.begin(), indices.end());
  std::iota(indices.begin(), indices.end(), 0);
  const std::vector<u32> kept =
      merge_rows({{vertices.data(), sizeof(u32), sizeof(u32)}, {tangents.data(), sizeof(vec4), sizeof(vec4)}},
                 indices.size(), indices);
  keep_vertices(mesh, gather(vertices, kept));
  mesh.tangents = gather(tangents, kept);
}

void clear_normals(kernels::Mesh& mesh) {
  mesh.normals.clear();
  for (kernels::MorphTarget& target : mesh.targets) target.normals.clear();
}

void clear_tangents(kernels::Mesh& mesh) {
  mesh.tangents.clear();
  for (kernels::MorphTarget& target : mesh.targets) target.tangents.clear();
}

bool normalize_weights(std::span<kernels::JointWeight> influences, u32 fallback) {
  float sum = 0;
  for (const kernels::JointWeight& influence : influences) sum += influence.weight;
  bool sound = sum > 0 && is_finite(sum);
  for (kernels::JointWeight& influence : influences) {
    influence.weight /= sum;
    sound = sound && is_finite(influence.weight);
  }
  if (sound) return true;
  std::ranges::fill(influences, kernels::JointWeight{});
  influences.front() = {fallback, 1};
  return false;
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

vec3 face_normal(const kernels::Mesh& mesh, uvec3 triangle) {
  const glm::dvec3 origin = mesh.positions[triangle.x];
  return kernels::unit_or_zero(cross(glm::dvec3(mesh.positions[triangle.y]) - origin,
                                     glm::dvec3(mesh.positions[triangle.z]) - origin));
}

float corner_angle(const kernels::Mesh& mesh, uvec3 triangle, int corner) {
  const auto edge = [&](int step) {
    return kernels::unit_or_zero(mesh.positions[triangle[(corner + step) % 3]] -
                                 mesh.positions[triangle[corner]]);
  };
  return std::acos(std::clamp(dot(edge(1), edge(2)), -1.0F, 1.0F));
}

}  // namespace lucida::io
