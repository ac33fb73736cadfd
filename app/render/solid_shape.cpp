#include "app/render/solid_shape.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace lucida::render {

SolidShape SolidShape::of(const kernels::Mesh& mesh) {
  SolidShape shape;
  for (const vec3 position : mesh.positions) shape.bounds.grow(position);
  const glm::dvec3 centre = shape.bounds.centre();
  glm::dvec3 facing(0);
  double area = 0;
  double volume = 0;
  glm::dvec3 largest(0);
  glm::dvec3 anchor(0);
  for (const uvec3 triangle : mesh.triangles) {
    const glm::dvec3 a = mesh.positions[triangle.x];
    const glm::dvec3 face =
        0.5 * cross(glm::dvec3(mesh.positions[triangle.y]) - a, glm::dvec3(mesh.positions[triangle.z]) - a);
    facing += face;
    area += length(face);
    volume += dot(a - centre, face) / 3;
    if (dot(face, face) > dot(largest, largest)) std::tie(largest, anchor) = std::pair(face, a);
  }
  if (!(area > 0)) return shape;
  // A pane may well be a thousandth as thick as it is wide.
  const double tolerance = 1e-5 * shape.bounds.radius() * length(largest);
  shape.flat = std::ranges::all_of(mesh.positions, [&](vec3 position) {
    return std::abs(dot(glm::dvec3(position) - anchor, largest)) <= tolerance;
  });
  shape.facing = facing / area;
  // The normals of a closed surface cancel, whether or not its faces share vertices.
  shape.closed = !shape.flat && volume > 0 && length(shape.facing) < 0.01F;
  if (shape.closed) shape.thickness = static_cast<float>(2 * volume / area);
  return shape;
}

kernels::Mesh inflated(const kernels::Mesh& mesh, float distance) {
  // By angle, so that how a face is cut into triangles does not matter (Thürmer and Wüthrich 1998).
  std::vector<vec4> normals(mesh.positions.size(), vec4(0));
  for (const uvec3 triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 at = mesh.positions[triangle[corner]];
      const vec3 a = kernels::unit_or_zero(mesh.positions[triangle[(corner + 1) % 3]] - at);
      const vec3 b = kernels::unit_or_zero(mesh.positions[triangle[(corner + 2) % 3]] - at);
      const vec3 normal = kernels::unit_or_zero(cross(a, b));
      if (normal != vec3(0))
        normals[triangle[corner]] += vec4(normal, 1) * std::acos(std::clamp(dot(a, b), -1.0F, 1.0F));
    }
  }
  std::vector<u32> order(mesh.positions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto place = [&mesh](u32 i) {
    return std::tie(mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z);
  };
  std::ranges::stable_sort(order, {}, place);

  kernels::Mesh result = mesh;
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::find_if(first + 1, order.end(), [&](u32 i) { return place(i) != place(*first); });
    vec4 sum(0);
    for (auto i = first; i != end; ++i) sum += normals[*i];
    // A corner has further to go than its faces.
    const vec3 mean = sum.w > 0 ? vec3(sum) / sum.w : vec3(0);
    for (; first != end; ++first)
      result.positions[*first] += mean * (distance / std::max(dot(mean, mean), 0.25F));
  }
  return result;
}

}  // namespace lucida::render
