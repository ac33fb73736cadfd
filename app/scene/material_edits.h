// Edits to materials. An edited material is always a file's material, and the fields that were changed in it.
#pragma once

#include "app/scene/material_library.h"
#include "app/scene/node_edits.h"

namespace lucida::scene {

struct MaterialChanges {
  Changes fields;
  /// What follows from them.
  Texturing texturing;
};

/// A copy that one node has to itself. The others are the entries of Scene::file_materials.
inline bool is_own(const Scene& scene, Id<NamedMaterial> material) {
  return scene.file_materials.find(material) == nullptr;
}
/// What its changes start from.
const kernels::Material& file_material(const Scene& scene, Id<NamedMaterial> material);
/// The material that the file gives the node, or the node that it is a copy of.
Id<NamedMaterial> file_material_of(const Scene& scene, Id<Node> node);

/// For a node that is not yet in a scene.
void set_material(Node& node, Id<NamedMaterial> material);

// These two pass over nodes that are neither meshes nor spheres.

/// Another node's own material is copied.
void assign_material(Scene& scene, NodeSpan nodes, Id<NamedMaterial> material);
/// A new copy looks as the node did. Giving it up goes back to the material that it was copied from.
void set_own_material(Scene& scene, Id<Node> node, bool own);

Changes material_changes(const Scene& scene, Id<NamedMaterial> material);
/// For all that have the material. The values are kept in range, and none resets it to the file's. An
/// object_size that is needed and not given becomes that of all that have it.
void set_material_changes(Scene& scene, Id<NamedMaterial> material, Changes changes);

/// The changes without which a picture in the slot would be tinted, or would not show at all.
Changes neutral_factors(kernels::Map slot, const MaterialForm& form);

// These change the materials of those nodes that exist and have one, and scale what they add to all the nodes
// together.

void apply_preset(Scene& scene, NodeSpan nodes, const MaterialPreset& preset);
/// The factor that the slot multiplies is set so that the picture shows as it is.
void put_picture(Scene& scene, NodeSpan nodes, kernels::Map slot, const std::string& path);
/// That factor goes back to the file's or the preset's.
void remove_picture(Scene& scene, NodeSpan nodes, kernels::Map slot);
void switch_texture(Scene& scene, NodeSpan nodes, kernels::Map slot, bool on);

}  // namespace lucida::scene
