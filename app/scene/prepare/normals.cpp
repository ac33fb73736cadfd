// Angle-weighted vertex normals (Thürmer and Wüthrich 1998) with a crease angle.
#include <algorithm>
#include <numeric>

#include <meshoptimizer.h>

#include "app/scene/prepare/mesh_ops.h"
#include "kernels/exec/parallel.h"

namespace lucida {
namespace {

/// The corners that lie at one point are corners[first[p]] up to corners[first[p + 1]].
struct Fans {
  std::vector<u32> first;
  std::vector<u32> corners;
};

Fans group_by_position(std::vector<vec3> positions) {
  for (vec3& position : positions) position += 0.0F;  // -0 and 0 are the same place, but not the same bits
  std::vector<u32> point(positions.size());
  const std::size_t points = meshopt_generateVertexRemap(point.data(), nullptr, point.size(),
                                                         positions.data(), point.size(), sizeof(vec3));
  Fans fans{std::vector<u32>(points + 1), std::vector<u32>(point.size())};
  for (const u32 p : point) ++fans.first[p];
  std::partial_sum(fans.first.begin(), fans.first.end(), fans.first.begin());
  for (u32 corner = 0; corner < point.size(); ++corner) fans.corners[--fans.first[point[corner]]] = corner;
  return fans;
}

bool is_faceted(const Mesh& mesh) {
  return std::ranges::all_of(mesh.triangles, [&mesh](uvec3 triangle) {
    const vec3 face = face_normal(mesh, triangle);
    const auto agrees = [&](u32 vertex) { return dot(face, mesh.normals[vertex]) > 0.99999F; };
    return face == vec3(0) || (agrees(triangle.x) && agrees(triangle.y) && agrees(triangle.z));
  });
}

}  // namespace

void generate_normals(Mesh& mesh, float crease_degrees) {
  mesh.normals.clear();
  unweld(mesh);
  std::vector<vec3> faces(mesh.triangles.size());
  std::vector<float> angles(mesh.positions.size());
  parallel_for(faces.size(), [&](std::size_t t) {
    faces[t] = face_normal(mesh, mesh.triangles[t]);
    for (int c = 0; c < 3; ++c) angles[3 * t + c] = corner_angle(mesh, mesh.triangles[t], c);
  });

  const Fans fans = group_by_position(mesh.positions);
  const float min_cosine = std::cos(crease_degrees * kPi / 180);
  mesh.normals.resize(mesh.positions.size());
  parallel_for(fans.first.size() - 1, [&](std::size_t point) {
    const auto fan =
        std::span(fans.corners).subspan(fans.first[point], fans.first[point + 1] - fans.first[point]);
    // Comparing all pairs is quadratic, so the centre of a huge fan is sampled.
    const std::size_t step = 1 + fan.size() / 256;
    for (const u32 corner : fan) {
      const vec3 face = faces[corner / 3];
      vec3 sum(0);
      for (std::size_t i = 0; i < fan.size(); i += step) {
        const vec3 other = faces[fan[i] / 3];
        if (dot(face, other) >= min_cosine) sum += angles[fan[i]] * other;
      }
      mesh.normals[corner] = sum != vec3(0) ? unit_or_zero(sum) : face != vec3(0) ? face : vec3(0, 1, 0);
    }
  });
  weld(mesh);
}

void smooth_and_weld(Mesh& mesh, float crease_degrees) {
  if (std::ranges::all_of(mesh.normals, [](vec3 normal) { return normal == vec3(0); })) mesh.normals.clear();
  if (mesh.normals.empty() && crease_degrees > 0 && !mesh.triangles.empty()) {
    generate_normals(mesh, crease_degrees);
    if (!is_faceted(mesh)) return;
    mesh.normals.clear();
  }
  weld(mesh);
}

}  // namespace lucida
