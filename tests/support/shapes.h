// Meshes for tests.
#pragma once

#include "kernels/mesh/mesh.h"

namespace lucida::test {

/// A parallelogram whose front is towards cross(right, up), with UV (0, 0) at its top left.
inline kernels::Mesh quad(vec3 centre, vec3 right, vec3 up) {
  kernels::Mesh mesh{
      .positions = {centre - right - up, centre + right - up, centre + right + up, centre - right + up},
      .triangles = {{0, 1, 2}, {0, 2, 3}}};
  mesh.uvs[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  return mesh;
}

/// Closed, and flat-shaded.
inline kernels::Mesh cuboid(vec3 lo, vec3 hi) {
  kernels::Mesh mesh;
  for (u32 i = 0; i < 8; ++i) mesh.positions.push_back(glm::mix(lo, hi, vec3(i & 1, i >> 1 & 1, i >> 2)));
  mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return mesh;
}

/// A closed unit sphere with smooth normals. The triangles at its poles are degenerate.
inline kernels::Mesh globe(u32 rings) {
  kernels::Mesh mesh;
  const u32 columns = 2 * rings;
  for (u32 ring = 0; ring <= rings; ++ring) {
    const float polar = kPi * static_cast<float>(ring) / static_cast<float>(rings);
    const float radius = ring == rings ? 0 : std::sin(polar);
    for (u32 column = 0; column < columns; ++column) {
      const float around = 2 * kPi * static_cast<float>(column) / static_cast<float>(columns);
      mesh.positions.emplace_back(radius * std::sin(around), std::cos(polar), radius * std::cos(around));
      if (ring == rings) continue;
      const u32 a = ring * columns + column;
      const u32 b = ring * columns + (column + 1) % columns;
      mesh.triangles.insert(mesh.triangles.end(), {{a, a + columns, b}, {b, a + columns, b + columns}});
    }
  }
  mesh.normals = mesh.positions;
  return mesh;
}

}  // namespace lucida::test
