#include "app/io/prepare/lifting.h"

#include <algorithm>
#include <numeric>

#include "app/io/prepare/mesh_ops.h"

namespace lucida::io {

void lift_faces(kernels::Mesh& mesh, std::vector<Lift> lifts) {
  std::ranges::sort(lifts, {}, [](const Lift& lift) {
    return std::tuple(lift.triangle, lift.way, -max_component(abs(lift.offset)));
  });
  lifts.erase(std::ranges::unique(lifts, {}, &Lift::triangle).begin(), lifts.end());
  if (lifts.size() < mesh.triangles.size())
    std::erase_if(lifts, [](const Lift& lift) { return lift.way != Lift::kForwards; });

  std::vector<vec3> directions(mesh.positions.size(), vec3(0));
  for (const Lift& lift : lifts) {
    for (int c = 0; c < 3 && lift.way != Lift::kBackwards; ++c)
      directions[mesh.triangles[lift.triangle][c]] += kernels::unit_or_zero(lift.offset);
  }

  // By vertex, with the copies after the mesh's own: which it is made from, and how far it goes.
  std::vector<u32> rows(mesh.positions.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<glm::dvec3> offsets(rows.size(), glm::dvec3(0));
  const auto copy_of = [&](u32 vertex, vec3 offset) {
    rows.push_back(vertex);
    offsets.emplace_back(offset);
    return static_cast<u32>(rows.size() - 1);
  };
  for (const Lift& lift : lifts) {
    uvec3 corners = mesh.triangles[lift.triangle];
    if (lift.way != Lift::kForwards) {
      const uvec3 turned{copy_of(corners.x, -lift.offset), copy_of(corners.z, -lift.offset),
                         copy_of(corners.y, -lift.offset)};
      if (lift.way == Lift::kBackwards) {
        mesh.triangles[lift.triangle] = turned;
        continue;
      }
      mesh.triangles.push_back(turned);
    }
    for (int c = 0; c < 3; ++c) {
      const vec3 direction = kernels::unit_or_zero(directions[corners[c]]);
      const float cosine = dot(direction, kernels::unit_or_zero(lift.offset));
      if (cosine < 0.8F) {
        corners[c] = copy_of(corners[c], lift.offset);
      } else if (const double height = length(glm::dvec3(lift.offset)) / cosine;
                 height > length(offsets[corners[c]])) {
        offsets[corners[c]] = height * glm::dvec3(direction);
      }
    }
    mesh.triangles[lift.triangle] = corners;
  }

  const bool copied = rows.size() > mesh.positions.size();
  if (copied) keep_vertices(mesh, rows);
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (const vec3 lifted = mesh.positions[i] + vec3(offsets[i]); is_finite(lifted))
      mesh.positions[i] = lifted;
  }
  if (copied) drop_unused_vertices(mesh);
}

}  // namespace lucida::io
