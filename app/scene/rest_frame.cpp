#include "app/scene/rest_frame.h"

#include <glm/matrix.hpp>

namespace lucida::scene {

glm::dmat4 rest_transform(const Scene& scene, Id<Node> node) {
  const Id<Node> origin = scene.nodes[node].origin;
  const Table<Node>& table = origin ? scene.file_nodes : scene.nodes;
  glm::dmat4 transform(1);
  for (Id<Node> id = origin ? origin : node; id; id = table[id].parent)
    transform = glm::dmat4(table[id].local) * transform;
  return transform;
}

vec3 rest_scale(const Scene& scene, Id<Node> node) {
  const glm::dmat3 axes(rest_transform(scene, node));
  const vec3 lengths(length(axes[0]), length(axes[1]), length(axes[2]));
  if (!std::isnormal(lengths.x * lengths.y * lengths.z)) return vec3(1);
  return lengths * vec3(determinant(axes) < 0 ? -1 : 1, 1, 1);
}

float rest_size(const Scene& scene, NodeSpan nodes) {
  std::unordered_map<u32, Bounds> by_mesh;
  Bounds all;
  for (const Id<Node> id : nodes) {
    Bounds box;
    if (const auto* sphere = std::get_if<SphereInstance>(&scene.nodes[id].content)) {
      box = {vec3(-sphere->radius), vec3(sphere->radius)};
    } else if (const auto* mesh = std::get_if<MeshInstance>(&scene.nodes[id].content)) {
      const auto [entry, is_new] = by_mesh.try_emplace(mesh->mesh.index);
      if (is_new) {
        for (const vec3 position : scene.meshes[mesh->mesh].positions) entry->second.grow(position);
      }
      box = entry->second;
    }
    if (box.empty()) continue;
    const glm::dmat4 transform = rest_transform(scene, id);
    for (int c = 0; c < 8; ++c)
      all.grow(vec3(transform * glm::dvec4(glm::mix(box.lo, box.hi, glm::bvec3(c & 1, c & 2, c & 4)), 1)));
  }
  const float size = all.empty() ? 0 : max_component(all.extent());
  return std::isnormal(size) ? size : 1;
}

}  // namespace lucida::scene
