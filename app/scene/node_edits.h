// Edits to a scene's hierarchy. Each costs time and memory in proportion to what it changes, and one that
// changes nothing leaves the snapshot equal. A PosedScene among the arguments is up to date with the scene.
#pragma once

#include <span>

#include "app/scene/posed_scene.h"

namespace lucida::scene {

using NodeList = std::vector<Id<Node>>;
using NodeSpan = std::span<const Id<Node>>;

/// Those that exist and are under no other of them, once each and in the order of their ids.
NodeList topmost(const Scene& scene, NodeSpan nodes);
/// True for the ancestor itself too. Every node is under none.
bool is_under(const Scene& scene, Id<Node> node, Id<Node> ancestor);
/// The user made it: a group, a light, a label or a copy.
inline bool is_added(const Scene& scene, Id<Node> node) { return scene.file_nodes.find(node) == nullptr; }

void set_hidden(Scene& scene, NodeSpan nodes, bool hidden);
void rename_node(Scene& scene, Id<Node> node, const std::string& name);
/// Renames new nodes to "NAME 2", "NAME 3" and so on, where a sibling has their names.
void make_names_unique(Scene& scene, const PosedScene& before, NodeSpan nodes);

/// Copies each subtree in place, under a name that no sibling has. The copies share meshes, animations and
/// the files' materials, and a copied skin follows the copied joints. Returns the copies of topmost(nodes).
NodeList duplicate_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes);

/// Erases the subtrees, but for the joints that a surviving skin needs, and their ancestors: it returns how
/// many those are, and hides those that have something to show.
u32 erase_subtrees(Scene& scene, const PosedScene& posed, NodeSpan nodes);
/// The same, and a model goes too, with all its data, once no node and no material of it is in use.
u32 delete_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes);

// A skinned mesh stays the child of its skin's root, and a label that of its surface, so the three below
// take those in their places.

/// False if the parent is under one of the nodes, is a part, or is scaled flat.
bool can_reparent(const PosedScene& posed, NodeSpan nodes, Id<Node> parent);
/// The nodes stay where they are in the world. No parent is the top of the scene. Throws an Error, and
/// changes nothing, unless can_reparent().
void reparent_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes, Id<Node> parent);
/// Puts them under a new node, which it returns, in the lowest ancestor that they share. With no nodes, the
/// group is empty and at the top.
Id<Node> group_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes);

/// At the top of the scene, so `light` is in the world's coordinates. It is named after its kind.
Id<Node> add_light(Scene& scene, const PosedScene& posed, Light light);
/// In the node's coordinates. The fields that change are kept in range.
void set_light(Scene& scene, Id<Node> node, const Light& light);
/// The same for a changed result of world_light().
void set_world_light(Scene& scene, const PosedScene& posed, Id<Node> node, Light light);

/// By name or number. Empty leaves the choice to the Time.
void set_clip(Scene& scene, Id<Model> model, const std::string& clip);

}  // namespace lucida::scene
