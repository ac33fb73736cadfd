#include "app/scene/material_edits.h"

namespace lucida::scene {
namespace {

/// An own material goes with its only user.
void replace_material(Scene& scene, Id<Node> node, Id<NamedMaterial> material) {
  const Id<NamedMaterial> was = material_of(scene.nodes[node]);
  if (is_own(scene, was)) scene.materials.erase(was);
  set_material(scene.nodes.edit(node), material);
}

}  // namespace

const kernels::Material& file_material(const Scene& scene, Id<NamedMaterial> material) {
  return scene.file_materials[scene.materials[material].origin].material;
}

Id<NamedMaterial> file_material_of(const Scene& scene, Id<Node> node) {
  const Node* original = scene.file_nodes.find(scene.nodes[node].origin);
  return original != nullptr ? material_of(*original) : Id<NamedMaterial>();
}

void set_material(Node& node, Id<NamedMaterial> material) {
  if (auto* mesh = std::get_if<MeshInstance>(&node.content)) mesh->material = material;
  if (auto* sphere = std::get_if<SphereInstance>(&node.content)) sphere->material = material;
}

void assign_material(Scene& scene, NodeSpan nodes, Id<NamedMaterial> material) {
  for (const Id<Node> id : nodes) {
    const Id<NamedMaterial> was = material_of(scene.nodes[id]);
    if (!was || was == material) continue;
    replace_material(scene, id,
                     is_own(scene, material) ? scene.materials.add(scene.materials[material]) : material);
  }
}

void set_own_material(Scene& scene, Id<Node> node, bool own) {
  const Id<NamedMaterial> was = material_of(scene.nodes[node]);
  if (!was || is_own(scene, was) == own) return;
  replace_material(scene, node,
                   own ? scene.materials.add(scene.materials[was]) : scene.materials[was].origin);
}

Changes material_changes(const Scene& scene, Id<NamedMaterial> material) {
  const std::shared_ptr<const MaterialChanges>& changes = scene.materials[material].changes;
  return changes ? changes->fields : Changes();
}

void set_material_changes(Scene& scene, Id<NamedMaterial> material, Changes changes) {
  changes = clamped_changes(std::move(changes), material_fields());
  if (changes == material_changes(scene, material)) return;
  const kernels::Material look = changed(file_material(scene, material), changes);
  NamedMaterial& entry = scene.materials.edit(material);
  entry.material = look;
  entry.changes = changes.empty() ? nullptr : std::make_shared<const MaterialChanges>(std::move(changes));
}

}  // namespace lucida::scene
