// Angle-weighted vertex normals (Thürmer and Wüthrich 1998) with a crease angle.
#include <algorithm>
#include <numeric>
#include <utility>

#include <meshoptimizer.h>

#include "app/io/prepare/mesh_ops.h"
#include "kernels/exec/parallel.h"

namespace lucida::io {
namespace {

/// The corners that lie at one point are corners[first[p]] up to corners[first[p + 1]].
struct Fans {
  std::vector<u32> first;
  std::vector<u32> corners;
};

u32 vertex_at(const kernels::Mesh& mesh, u32 corner) {
  return mesh.triangles[corner / 3][static_cast<int>(corner % 3)];
}

Fans group_by_position(const kernels::Mesh& mesh) {
  std::vector<vec3> positions = mesh.positions;
  for (vec3& position : positions) position += 0.0F;  // -0 and 0 are the same place, but not the same bits
  std::vector<u32> point(positions.size());
  const std::size_t points = meshopt_generateVertexRemap(point.data(), nullptr, point.size(),
                                                         positions.data(), point.size(), sizeof(vec3));
  Fans fans{std::vector<u32>(points + 1), std::vector<u32>(3 * mesh.triangles.size())};
  for (u32 corner = 0; corner < fans.corners.size(); ++corner) ++fans.first[point[vertex_at(mesh, corner)]];
  std::partial_sum(fans.first.begin(), fans.first.end(), fans.first.begin());
  for (u32 corner = 0; corner < fans.corners.size(); ++corner)
    fans.corners[--fans.first[point[vertex_at(mesh, corner)]]] = corner;
  return fans;
}

std::vector<vec3> corner_normals(const kernels::Mesh& mesh, float crease_degrees, const Loading& loading) {
  const Fans fans = group_by_position(mesh);
  const float min_cosine = std::cos(crease_degrees * kPi / 180);
  std::vector<vec3> normals(fans.corners.size());
  parallel_ranges(fans.first.size() - 1, [&](std::size_t begin, std::size_t end) {
    // A face's normal, and in w its angle at the point.
    std::vector<vec4> faces;
    for (std::size_t point = begin; point < end; ++point) {
      loading.check_cancelled();
      const auto fan =
          std::span(fans.corners).subspan(fans.first[point], fans.first[point + 1] - fans.first[point]);
      faces.clear();
      for (const u32 corner : fan) {
        const uvec3 triangle = mesh.triangles[corner / 3];
        faces.emplace_back(face_normal(mesh, triangle),
                           corner_angle(mesh, triangle, static_cast<int>(corner % 3)));
      }
      // Comparing all pairs is quadratic, so the centre of a huge fan is sampled.
      const std::size_t step = 1 + fan.size() / 256;
      for (std::size_t own = 0; own < fan.size(); ++own) {
        const vec3 face = faces[own];
        vec3 sum(0);
        for (std::size_t i = 0; i < fan.size(); i += step) {
          if (dot(face, vec3(faces[i])) >= min_cosine) sum += faces[i].w * vec3(faces[i]);
        }
        normals[fan[own]] = sum != vec3(0)    ? kernels::unit_or_zero(sum)
                            : face != vec3(0) ? face
                                              : vec3(0, 1, 0);
      }
    }
  });
  return normals;
}

bool is_faceted(const kernels::Mesh& mesh) {
  return std::ranges::all_of(mesh.triangles, [&mesh](uvec3 triangle) {
    const vec3 face = face_normal(mesh, triangle);
    const auto agrees = [&](u32 vertex) { return dot(face, mesh.normals[vertex]) > 0.99999F; };
    return face == vec3(0) || (agrees(triangle.x) && agrees(triangle.y) && agrees(triangle.z));
  });
}

}  // namespace

void generate_normals(kernels::Mesh& mesh, float crease_degrees, const Loading& loading) {
  clear_normals(mesh);
  if (mesh.triangles.empty()) return;
  const std::vector<vec3> wanted = corner_normals(mesh, crease_degrees, loading);
  loading.check_cancelled();

  // A vertex is copied for each different normal among its corners. Its newest copies are searched.
  constexpr int kMostSearched = 16;
  std::vector<u32> newest(mesh.positions.size(), kNone);
  std::vector<u32> older;
  std::vector<u32> rows;
  std::vector<vec3> normals;
  for (std::size_t corner = 0; corner < wanted.size(); ++corner) {
    u32& vertex = mesh.triangles[corner / 3][static_cast<int>(corner % 3)];
    u32 copy = newest[vertex];
    for (int searched = 1; copy != kNone && normals[copy] != wanted[corner]; ++searched)
      copy = searched < kMostSearched ? older[copy] : kNone;
    if (copy == kNone) {
      copy = static_cast<u32>(rows.size());
      older.push_back(std::exchange(newest[vertex], copy));
      rows.push_back(vertex);
      normals.push_back(wanted[corner]);
    }
    vertex = copy;
  }
  keep_vertices(mesh, rows);
  mesh.normals = std::move(normals);
}

void smooth_and_weld(kernels::Mesh& mesh, float crease_degrees, const Loading& loading) {
  if (std::ranges::all_of(mesh.normals, [](vec3 normal) { return normal == vec3(0); })) clear_normals(mesh);
  loading.check_cancelled();
  weld(mesh);
  if (!mesh.normals.empty() || crease_degrees == 0) return;
  loading.check_cancelled();
  generate_normals(mesh, crease_degrees, loading);
  if (!is_faceted(mesh)) return;
  clear_normals(mesh);
  weld(mesh);
}

}  // namespace lucida::io
