#include "app/scene/material_edits.h"

#include "app/scene/rest_frame.h"

namespace lucida::scene {
namespace {

/// An own material goes with its only user.
void replace_material(Scene& scene, Id<Node> node, Id<NamedMaterial> material) {
  const Id<NamedMaterial> was = material_of(scene.nodes[node]);
  if (is_own(scene, was)) scene.materials.erase(was);
  set_material(scene.nodes.edit(node), material);
}

NodeList with_materials(const Scene& scene, NodeSpan nodes) {
  NodeList found;
  for (const Id<Node> id : nodes) {
    if (const Node* node = scene.nodes.find(id); node != nullptr && material_of(*node)) found.push_back(id);
  }
  return found;
}

/// Calls change(changes, form) once for each of the nodes' materials.
template <class Change>
void change_each(Scene& scene, NodeSpan nodes, const Change& change) {
  std::set<Id<NamedMaterial>> materials;
  for (const Id<Node> id : with_materials(scene, nodes)) materials.insert(material_of(scene.nodes[id]));
  for (const Id<NamedMaterial> material : materials) {
    Changes changes = material_changes(scene, material);
    change(changes, material_form(file_material(scene, material), changes));
    set_material_changes(scene, material, std::move(changes));
  }
}

/// Of the nodes that have it, or if none has, of its model.
float size_of_users(const Scene& scene, Id<NamedMaterial> material) {
  NodeList users;
  NodeList model;
  scene.nodes.for_each([&](Id<Node> id, const Node& node) {
    if (material_of(node) == material) users.push_back(id);
    if (node.model == scene.materials[material].model) model.push_back(id);
  });
  return rest_size(scene, users.empty() ? model : users);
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
  const kernels::Material original = file_material(scene, material);
  MaterialForm form = material_form(original, changes);
  if ((form.preset != kNoPreset || form.texturing.slots != 0) && !std::isnormal(form.texturing.object_size)) {
    form.texturing.object_size = std::min(size_of_users(scene, material), static_cast<float>(kFar));
    changes["object_size"] = shortest_decimal(form.texturing.object_size);
  }
  NamedMaterial& entry = scene.materials.edit(material);
  entry.material = changed(original, changes);
  entry.changes =
      changes.empty() ? nullptr : std::make_shared<const MaterialChanges>(std::move(changes), form.texturing);
}

Changes neutral_factors(kernels::Map slot, const MaterialForm& form) {
  using enum kernels::Map;
  const std::string key = slot_names()[slot].key;
  switch (slot) {
    case kEmissionMap:
      return {
          {"emission_color", vec3(1)},
          {"emission_strength", form.emission_strength > 0 ? shortest_decimal(form.emission_strength) : 1.0}};
    case kOpacityMap:
      return {{"alpha_mode", std::string(form.alpha_mode == kernels::AlphaMode::kMask ? "mask" : "blend")}};
    case kRoughnessMap:
      return {{key, form.specular_glossiness ? 0.0 : 1.0}};
    case kNormalMap:
    case kClearcoatNormalMap:
    case kIridescenceThicknessMap:
      return {};
    default:
      return {{key, holds_color(slot) ? ParamValue(vec3(1)) : 1.0}};
  }
}

void apply_preset(Scene& scene, NodeSpan nodes, const MaterialPreset& preset) {
  const double size = shortest_decimal(rest_size(scene, with_materials(scene, nodes)));
  change_each(scene, nodes, [&](Changes& changes, const MaterialForm& /*form*/) {
    changes = with_preset(preset, changes);
    changes["object_size"] = size;
  });
}

void put_picture(Scene& scene, NodeSpan nodes, kernels::Map slot, const std::string& path) {
  const double size = shortest_decimal(rest_size(scene, with_materials(scene, nodes)));
  change_each(scene, nodes, [&](Changes& changes, const MaterialForm& form) {
    // A picture that replaces another keeps the factor that was chosen for that.
    if (form.texturing.pictures[slot].empty()) {
      for (const auto& [key, value] : neutral_factors(slot, form)) changes[key] = value;
    }
    changes[picture_key(slot)] = path;
    changes.erase(texture_key(slot));
    changes.try_emplace("object_size", size);
  });
}

void remove_picture(Scene& scene, NodeSpan nodes, kernels::Map slot) {
  change_each(scene, nodes, [slot](Changes& changes, const MaterialForm& form) {
    if (changes.erase(picture_key(slot)) == 0) return;
    changes.erase(texture_key(slot));
    for (const auto& [key, value] : neutral_factors(slot, form)) changes.erase(key);
    if (form.preset == kNoPreset && (form.texturing.slots & ~(1U << slot)) == 0) changes.erase("object_size");
  });
}

void switch_texture(Scene& scene, NodeSpan nodes, kernels::Map slot, bool on) {
  change_each(scene, nodes, [slot, on](Changes& changes, const MaterialForm& /*form*/) {
    const std::string key = texture_key(slot);
    // A preset may have switched the file's texture off.
    on && !changes.contains("preset") ? void(changes.erase(key)) : void(changes[key] = on);
  });
}

}  // namespace lucida::scene
