// Edits to a mesh leave each corner deforming as it did.
#include "app/io/prepare/mesh_ops.h"

#include <glm/ext/matrix_transform.hpp>
#include <gtest/gtest.h>

#include "tests/support/random.h"
#include "tests/support/scene_rules.h"

namespace lucida::test {
namespace {

constexpr u32 kTargets = 40;

/// Its vertices come in threes that agree at rest. The second of each differs from the first in one influence
/// or one offset, and the third in nothing.
kernels::Mesh rigged_soup(Random& random) {
  constexpr u32 kCount = 60;
  kernels::Mesh mesh;
  mesh.targets.resize(kTargets);
  for (u32 i = 0; i < kCount; i += 3) {
    mesh.positions.insert(mesh.positions.end(), 3, random.cube());
    mesh.uvs[0].insert(mesh.uvs[0].end(), 3, random.square());
    for (kernels::MorphTarget& target : mesh.targets)
      target.positions.insert(target.positions.end(), 3, random.cube());
    const float share = random.unit();
    for (int copy = 0; copy < 3; ++copy)
      mesh.influences.insert(mesh.influences.end(), {{0, share}, {1, 1 - share}});
    if (i % 2 == 0) {
      mesh.influences[2 * (i + 1) + 1].joint = 2;
    } else {
      mesh.targets[i % kTargets].positions[i + 1].x += 1;
    }
  }
  for (u32 i = 0; i < kCount; ++i) mesh.triangles.emplace_back(i, (i + 7) % kCount, (i + 20) % kCount);
  return mesh;
}

std::vector<vec3> deformed_corners(const kernels::Mesh& mesh) {
  kernels::Deformation deformation{.morph_weights = std::vector(kTargets, 0.5F)};
  for (const float x : {1.0F, 2.0F, 4.0F}) deformation.joints.push_back(translate(glm::mat4(1), vec3(x)));
  const std::vector<vec3> positions = deformed_positions(mesh, deformation);
  std::vector<vec3> corners;
  for (const uvec3 t : mesh.triangles)
    corners.insert(corners.end(), {positions[t.x], positions[t.y], positions[t.z]});
  return corners;
}

TEST(MeshOps, InfluencesAndMorphTargetsSurviveEveryEdit) {
  Random random(1);
  kernels::Mesh mesh = rigged_soup(random);
  const std::vector<vec3> expected = deformed_corners(mesh);
  const auto expect_unchanged = [&](const char* edit) {
    EXPECT_NO_THROW(check_mesh(mesh)) << edit;
    EXPECT_EQ(deformed_corners(mesh), expected) << edit;
  };
  io::unweld(mesh);
  expect_unchanged("unweld");
  io::weld(mesh);
  expect_unchanged("weld");
  EXPECT_EQ(mesh.positions.size(), 40U);
  generate_normals(mesh, 60, io::Loading("a", {}));
  expect_unchanged("normals");
  io::generate_tangents(mesh, 0);
  expect_unchanged("tangents");

  std::vector<uvec3> last = {mesh.triangles.back()};
  kernels::Mesh part = io::gather(mesh, io::compact_indices(last));
  part.triangles = last;
  EXPECT_EQ(deformed_corners(part), std::vector(expected.end() - 3, expected.end()));
  mesh.triangles = {mesh.triangles.back()};
  io::drop_unused_vertices(mesh);
  EXPECT_EQ(deformed_corners(mesh), deformed_corners(part));
}

}  // namespace
}  // namespace lucida::test
