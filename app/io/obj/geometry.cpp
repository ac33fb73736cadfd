#include "app/io/obj/geometry.h"

#include <algorithm>
#include <utility>

#include "app/io/prepare/mesh_ops.h"

namespace lucida::io::obj {
namespace {

/// One value a corner; zero where there is none.
template <class T>
std::vector<T> by_corner(const std::vector<T>& values, const std::vector<uvec3>& indices,
                         std::size_t corners) {
  std::vector<T> result(indices.empty() ? 0 : corners, T(0));
  for (std::size_t i = 0; i < 3 * indices.size(); ++i) {
    if (const u32 index = indices[i / 3][static_cast<int>(i % 3)]; index != kNone) result[i] = values[index];
  }
  return result;
}

/// White where the file gives none.
std::vector<vec4> colors_at(const Vertices& vertices, const std::vector<u32>& rows) {
  std::vector<vec4> colors = gather(vertices.colors, rows);
  for (vec4& color : colors) {
    if (color.w == 0) color = vec4(1);
  }
  return colors;
}

}  // namespace

kernels::Mesh Vertices::cloud(const std::vector<u32>& rows) const {
  kernels::Mesh mesh{.positions = gather(positions, rows), .colors = colors_at(*this, rows)};
  if (normals.size() == positions.size()) mesh.normals = gather(normals, rows);
  return mesh;
}

void Faces::add(const std::array<uvec3, 3>& corners) {
  const std::size_t earlier = indices_[0].size();
  for (int kind = 0; kind < 3; ++kind) {
    const uvec3 triangle(corners[0][kind], corners[1][kind], corners[2][kind]);
    if (triangle == uvec3(kNone)) continue;
    indices_[kind].resize(earlier, uvec3(kNone));
    indices_[kind].push_back(triangle);
  }
}

bool Faces::has_colors(const Vertices& vertices) const {
  return !vertices.colors.empty() &&
         std::ranges::any_of(indices_[0], [&](uvec3 t) { return vertices.colors[t.x].w > 0; });
}

kernels::Mesh Faces::take_mesh(const Vertices& vertices, bool with_colors) {
  auto [triangles, uvs, normals] = std::exchange(indices_, {});
  kernels::Mesh mesh;
  mesh.triangles = std::move(triangles);
  const std::vector<u32> used = compact_indices(mesh.triangles);
  mesh.positions = gather(vertices.positions, used);
  if (with_colors) mesh.colors = colors_at(vertices, used);
  if (uvs.empty() && normals.empty()) return mesh;
  unweld(mesh);
  mesh.uvs[0] = by_corner(vertices.uvs, uvs, mesh.positions.size());
  mesh.normals = by_corner(vertices.normals, normals, mesh.positions.size());
  return mesh;
}

}  // namespace lucida::io::obj
