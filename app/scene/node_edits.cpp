#include "app/scene/node_edits.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include <glm/matrix.hpp>

#include "app/scene/fields.h"
#include "app/scene/material_edits.h"
#include "app/scene/origin.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::scene {
namespace {

/// "chair" for "chair 12".
std::string_view without_number(std::string_view name) {
  const std::size_t space = name.find_last_not_of("0123456789");
  return space != std::string_view::npos && space + 1 < name.size() && name[space] == ' '
             ? name.substr(0, space)
             : name;
}

Id<Skin> skin_of(const Node& node) {
  const auto* mesh = std::get_if<MeshInstance>(&node.content);
  return mesh != nullptr ? mesh->skin : Id<Skin>();
}

/// The nodes that get the new parent.
NodeList with_skin_roots(const Scene& scene, NodeSpan nodes) {
  NodeList chosen = topmost(scene, nodes);
  for (Id<Node>& id : chosen) {
    if (std::holds_alternative<Label>(scene.nodes[id].content) && scene.nodes[id].parent)
      id = scene.nodes[id].parent;
    if (const Id<Skin> skin = skin_of(scene.nodes[id])) id = scene.skins[skin].root;
  }
  return topmost(scene, chosen);
}

Id<Node> common_parent(const Scene& scene, NodeSpan nodes) {
  if (nodes.empty()) return {};
  Id<Node> parent = scene.nodes[nodes.front()].parent;
  for (const Id<Node> id : nodes) {
    while (!is_under(scene, id, parent)) parent = scene.nodes[parent].parent;
  }
  return parent;
}

bool is_invertible(const glm::dmat4& transform) { return std::isnormal(determinant(glm::dmat3(transform))); }

/// What keeps the node in its place under a parent that is where `host` is.
std::shared_ptr<const glm::dmat4> parent_inverse_under(const PosedScene& posed, Id<Node> id, Id<Node> host) {
  const Node& node = posed.scene().nodes[id];
  if (node.parent == host) return node.parent_inverse;
  glm::dmat4 step = inverse(posed.world(host)) * posed.world(node.parent);
  if (node.parent_inverse) step *= *node.parent_inverse;
  step = glm::dmat4(glm::dmat4x3(step));
  // Going back to the first parent leaves only rounding errors.
  double error = 0;
  for (int column = 0; column < 4; ++column) error += distance(step[column], glm::dmat4(1)[column]);
  return error < 1e-11 ? nullptr : std::make_shared<const glm::dmat4>(step);
}

template <class T>
void erase_each(Table<T>& table, const std::set<u32>& indices) {
  for (const u32 index : indices) table.erase({index});
}

void add_textures(const kernels::Material& material, std::set<u32>& textures) {
  for (u32 slot = 0; slot < kernels::kMapCount; ++slot) {
    if (material.has_map(static_cast<kernels::Map>(slot))) textures.insert(material.maps[slot]);
  }
}

/// Erases a model that has no nodes, and whose materials no node has.
void release_model(Scene& scene, Id<Model> model) {
  std::set<u32> materials;
  scene.materials.for_each([&](Id<NamedMaterial> id, const NamedMaterial& material) {
    if (material.model == model) materials.insert(id.index);
  });

  std::set<u32> textures;
  for (const u32 index : materials) add_textures(file_material(scene, {index}), textures);
  for (const u32 index : textures) scene.images.erase({scene.textures[{index}].image});
  erase_each(scene.textures, textures);
  erase_each(scene.materials, materials);
  erase_each(scene.file_materials, materials);
  Table<Animation>(scene.animations).for_each([&](Id<Animation> id, const Animation& animation) {
    if (materials.contains(animation.material)) scene.animations.erase(id);
  });
  // The nodes of a file have consecutive ids.
  const auto erase_node = [&](u32 index) {
    const Node* node = scene.file_nodes.find({index});
    if (node == nullptr || node->model != model) return false;
    if (const auto* mesh = std::get_if<MeshInstance>(&node->content)) scene.meshes.erase(mesh->mesh);
    if (node->animation) scene.animations.erase(node->animation);
    scene.file_nodes.erase({index});
    return true;
  };
  const u32 root = scene.models[model].root.index;
  for (u32 index = root; erase_node(index);) ++index;
  for (u32 index = root; index > 0 && erase_node(index - 1);) --index;
  scene.models.erase(model);
}

}  // namespace

NodeList topmost(const Scene& scene, NodeSpan nodes) {
  const std::set<Id<Node>> chosen(nodes.begin(), nodes.end());
  NodeList tops;
  for (const Id<Node> id : chosen) {
    if (scene.nodes.find(id) == nullptr) continue;
    Id<Node> above = scene.nodes[id].parent;
    while (above && !chosen.contains(above)) above = scene.nodes[above].parent;
    if (!above) tops.push_back(id);
  }
  return tops;
}

bool is_under(const Scene& scene, Id<Node> node, Id<Node> ancestor) {
  while (node && node != ancestor) node = scene.nodes[node].parent;
  return node == ancestor;
}

void set_hidden(Scene& scene, NodeSpan nodes, bool hidden) {
  for (const Id<Node> id : nodes) {
    if (scene.nodes[id].hidden != hidden) scene.nodes.edit(id).hidden = hidden;
  }
}

void rename_node(Scene& scene, Id<Node> node, const std::string& name) {
  if (scene.nodes[node].name != name) scene.nodes.edit(node).name = name;
}

void make_names_unique(Scene& scene, const PosedScene& before, NodeSpan nodes) {
  std::set<std::pair<Id<Node>, std::string>> given;
  for (const Id<Node> id : nodes) {
    Node& node = scene.nodes.edit(id);
    const auto is_taken = [&](const std::string& name) {
      return before.has_child(node.parent, name) || given.contains({node.parent, name});
    };
    if (is_taken(node.name)) {
      const auto numbered = [stem = without_number(node.name)](u64 number) {
        return formatted("{} {}", stem, number);
      };
      // A bisection finds the end of a long run of numbers without trying each.
      u64 taken = 1;
      u64 free = 2;
      while (is_taken(numbered(free))) taken = std::exchange(free, 2 * free);
      while (free - taken > 1) {
        const u64 middle = (taken + free) / 2;
        (is_taken(numbered(middle)) ? taken : free) = middle;
      }
      node.name = numbered(free);
    }
    given.emplace(node.parent, node.name);
  }
}

NodeList duplicate_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes) {
  NodeList tops = topmost(scene, nodes);
  NodeList originals;
  for (const Id<Node> top : tops) std::ranges::copy(posed.subtree(top), std::back_inserter(originals));
  // The copies are in the order of the originals.
  std::ranges::sort(originals);
  const u32 first = scene.nodes.end_index();
  const auto copy_of = [&](Id<Node> id) {
    const auto found = std::ranges::lower_bound(originals, id);
    if (found == originals.end() || *found != id) return id;
    return Id<Node>{first + static_cast<u32>(found - originals.begin())};
  };

  std::map<Id<Skin>, Id<Skin>> skins;
  for (const Id<Node> original : originals) {
    Node node = scene.nodes[original];
    node.parent = copy_of(node.parent);
    if (const Id<Skin> shared = skin_of(node)) {
      const auto [entry, is_new] = skins.try_emplace(shared, shared);
      // A mesh that is copied without its skeleton goes on following that.
      if (is_new && copy_of(scene.skins[shared].root) != scene.skins[shared].root) {
        Skin skin = scene.skins[shared];
        skin.root = copy_of(skin.root);
        for (Id<Node>& joint : skin.joints) joint = copy_of(joint);
        entry->second = scene.skins.add(std::move(skin));
      }
      std::get<MeshInstance>(node.content).skin = entry->second;
    }
    if (const Id<NamedMaterial> material = material_of(node); material && is_own(scene, material))
      set_material(node, scene.materials.add(scene.materials[material]));
    scene.nodes.add(std::move(node));
  }

  for (Id<Node>& top : tops) top = copy_of(top);
  make_names_unique(scene, posed, tops);
  return tops;
}

u32 erase_subtrees(Scene& scene, const PosedScene& posed, NodeSpan nodes) {
  std::set<Id<Node>> doomed;
  for (const Id<Node> top : topmost(scene, nodes)) {
    const NodeList subtree = posed.subtree(top);
    doomed.insert(subtree.begin(), subtree.end());
  }
  std::set<Id<Skin>> surviving;
  for (const Id<Node> id : posed.skinned()) {
    if (!doomed.contains(id)) surviving.insert(skin_of(scene.nodes[id]));
  }
  std::vector<Id<Skin>> needed(surviving.begin(), surviving.end());
  u32 spared = 0;
  const auto spare = [&](Id<Node> id) {
    for (; doomed.erase(id) > 0; id = scene.nodes[id].parent) {
      ++spared;
      if (const Id<Skin> skin = skin_of(scene.nodes[id]); skin && surviving.insert(skin).second)
        needed.push_back(skin);
      if (scene.nodes[id].content.index() != 0) set_hidden(scene, {&id, 1}, true);
    }
  };
  while (!needed.empty()) {
    const Skin& skin = scene.skins[needed.back()];
    needed.pop_back();
    spare(skin.root);
    for (const Id<Node> joint : skin.joints) spare(joint);
  }

  for (const Id<Node> id : doomed) {
    const Node& node = scene.nodes[id];
    if (const Id<Skin> skin = skin_of(node); skin && !surviving.contains(skin)) scene.skins.erase(skin);
    if (const Id<NamedMaterial> material = material_of(node); material && is_own(scene, material))
      scene.materials.erase(material);
    scene.nodes.erase(id);
  }
  return spared;
}

u32 delete_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes) {
  const u32 spared = erase_subtrees(scene, posed, nodes);
  std::map<Id<Model>, u32> lost_nodes;
  std::map<u32, u32> lost_users;
  scene.nodes.for_each_change(posed.scene().nodes, [&](Id<Node> /*id*/, const Node* was, const Node* now) {
    if (now != nullptr) return;
    ++lost_nodes[was->model];
    ++lost_users[material_of(*was).index];
  });
  std::set<Id<Model>> unused;
  scene.models.for_each([&](Id<Model> id, const Model& /*model*/) {
    if (!lost_nodes.empty() && posed.node_count(id) == lost_nodes[id]) unused.insert(id);
  });
  if (unused.empty()) return spared;
  scene.materials.for_each([&](Id<NamedMaterial> id, const NamedMaterial& material) {
    if (posed.users(id) > lost_users[id.index]) unused.erase(material.model);
  });
  for (const Id<Model> id : unused) release_model(scene, id);
  return spared;
}

bool can_reparent(const PosedScene& posed, NodeSpan nodes, Id<Node> parent) {
  const Scene& scene = posed.scene();
  if (!parent) return true;
  if (scene.nodes[parent].part || !is_invertible(posed.world(parent))) return false;
  return std::ranges::none_of(with_skin_roots(scene, nodes),
                              [&](Id<Node> id) { return is_under(scene, parent, id); });
}

void reparent_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes, Id<Node> parent) {
  if (!can_reparent(posed, nodes, parent))
    throw Error("a node cannot go under itself, under a part of a mesh, or under a node that is scaled flat");
  for (const Id<Node> id : with_skin_roots(scene, nodes)) {
    if (scene.nodes[id].parent == parent) continue;
    Node& node = scene.nodes.edit(id);
    node.parent = parent;
    node.parent_inverse = parent_inverse_under(posed, id, parent);
  }
}

Id<Node> group_nodes(Scene& scene, const PosedScene& posed, NodeSpan nodes) {
  const NodeList members = with_skin_roots(scene, nodes);
  Id<Node> host = common_parent(scene, members);
  while (!is_invertible(posed.world(host))) host = scene.nodes[host].parent;
  const Id<Node> group = scene.nodes.add({.name = "group", .parent = host});
  make_names_unique(scene, posed, {&group, 1});
  for (const Id<Node> id : members) {
    Node& node = scene.nodes.edit(id);
    node.parent = group;
    node.parent_inverse = parent_inverse_under(posed, id, host);
  }
  return group;
}

Id<Node> add_light(Scene& scene, const PosedScene& posed, Light light) {
  light.position = tidied(light.position + scene.origin);
  constexpr std::array kKinds = {"point light", "spot light", "sun", "soft light", "softbox", "disc light"};
  const Id<Node> id = scene.nodes.add(
      {.name = kKinds.at(static_cast<std::size_t>(light.kind)), .content = clamped(light, light_fields())});
  make_names_unique(scene, posed, {&id, 1});
  return id;
}

void set_light(Scene& scene, Id<Node> node, const Light& light) {
  const Light was = std::get<Light>(scene.nodes[node].content);
  const Light now =
      changed(was, light_fields(), clamped_changes(differences(light, was, light_fields()), light_fields()));
  if (now != was) scene.nodes.edit(node).content = now;
}

void set_world_light(Scene& scene, const PosedScene& posed, Id<Node> node, Light light) {
  const Light& own = std::get<Light>(scene.nodes[node].content);
  const Light was = world_light(posed, node);
  const bool movable = is_invertible(posed.world(node));
  const glm::dmat4 to_node = movable ? inverse(posed.world(node)) : glm::dmat4(1);
  light.position = movable && light.position != was.position ? tidied(to_node * glm::dvec4(light.position, 1))
                                                             : own.position;
  light.direction = movable && light.direction != was.direction
                        ? vec3(to_node * glm::dvec4(light.direction, 0))
                        : own.direction;
  // What an animation has made of the other fields is not the user's change.
  Light edited = changed(own, light_fields(), differences(light, was, light_fields()));
  edited.position = light.position;
  edited.direction = light.direction;
  set_light(scene, node, edited);
}

void set_clip(Scene& scene, Id<Model> model, const std::string& clip) {
  if (scene.models[model].clip != clip) scene.models.edit(model).clip = clip;
}

}  // namespace lucida::scene
