#include "app/scene/surface_mesh.h"

namespace lucida::scene {
namespace {

/// Its faces touch the sphere from outside.
kernels::Mesh mesh_around_sphere(float radius) {
  constexpr u32 kRows = 128;
  constexpr u32 kColumns = 2 * kRows;
  constexpr float kStep = kPi / kRows;
  kernels::Mesh mesh;
  for (u32 row = 0; row <= kRows; ++row) {
    for (u32 column = 0; column < kColumns; ++column) {
      const vec2 angles = kStep * vec2(column, row);
      const vec3 normal(std::sin(angles.y) * std::sin(angles.x), std::cos(angles.y),
                        std::sin(angles.y) * std::cos(angles.x));
      mesh.normals.push_back(normal);
      mesh.positions.push_back(normal * (radius / sqr(std::cos(kStep / 2))));
      const u32 here = row * kColumns + column;
      const u32 next = row * kColumns + (column + 1) % kColumns;
      if (row < kRows - 1) mesh.triangles.emplace_back(here, here + kColumns, next + kColumns);
      if (row > 0 && row < kRows) mesh.triangles.emplace_back(here, next + kColumns, next);
    }
  }
  return mesh;
}

}  // namespace

std::shared_ptr<const kernels::Mesh> surface_mesh(const Scene& scene, Id<Node> node) {
  if (!node) return nullptr;
  if (const auto* mesh = std::get_if<MeshInstance>(&scene.nodes[node].content))
    return scene.meshes.share(mesh->mesh);
  const auto* sphere = std::get_if<SphereInstance>(&scene.nodes[node].content);
  return sphere != nullptr ? std::make_shared<const kernels::Mesh>(mesh_around_sphere(sphere->radius))
                           : nullptr;
}

glm::dmat4 surface_transform(const PosedScene& posed, Id<Node> node) {
  glm::dmat4 world = posed.world(node);
  if (node && std::holds_alternative<SphereInstance>(posed.scene().nodes[node].content)) {
    const double scale = length(world[0]);
    world[2] = glm::dvec4(scale * normalize(cross(glm::dvec3(world[0]), glm::dvec3(world[1]))), 0);
    world[1] = glm::dvec4(cross(glm::dvec3(world[2]), glm::dvec3(world[0])) / scale, 0);
  }
  return world;
}

}  // namespace lucida::scene
