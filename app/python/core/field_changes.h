// A script's edits to materials and lights. An unknown key or a value out of range throws a UsageError, and
// changes nothing.
#pragma once

#include "app/python/core/edited_scene.h"
#include "app/scene/fields.h"

namespace lucida::python {

/// One that no node has yet. It takes over any such material that is unused and not `held`.
Id<scene::NamedMaterial> add_material(EditedScene& edited, const std::set<u32>& held);
/// To all the meshes and spheres in the node's subtree.
void give_material(EditedScene& edited, Id<scene::Node> node, Id<scene::NamedMaterial> material);
/// A picture sets the factor that it multiplies to white, unless that was given.
void change_material(EditedScene& edited, Id<scene::NamedMaterial> material, const Given& given);
ParamValue material_value(const EditedScene& edited, Id<scene::NamedMaterial> material, std::string_view key);

// Positions and directions are in the world.

Id<scene::Node> add_light(EditedScene& edited, const Given& given);
void change_light(EditedScene& edited, Id<scene::Node> node, const Given& given);
ParamValue light_value(const EditedScene& edited, Id<scene::Node> node, std::string_view key);

}  // namespace lucida::python
