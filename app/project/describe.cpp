// From a scene to its overrides: the differences from what its files have.
#include <algorithm>
#include <map>

#include "app/project/overrides.h"
#include "app/project/version1.h"
#include "app/scene/material_edits.h"
#include "app/scene/models.h"

namespace lucida::project {
namespace {

class Describer {
 public:
  Describer(const scene::Scene& scene, Overrides& overrides) : scene_(scene), overrides_(overrides) {}

  /// `misfits` are the edits that the scene could not take.
  void run(const Overrides& misfits) {
    overrides_.materials = misfits.materials;
    scene_.materials.for_each_change(
        scene_.file_materials, [this](Id<scene::NamedMaterial> id, const scene::NamedMaterial* was,
                                      const scene::NamedMaterial* now) {
          if (was != nullptr && now != nullptr && now->changes)
            overrides_.materials.push_back({index().reference(id), now->changes->fields});
        });
    std::map<u32, NodeEdit> unfinished;
    for (NodeEdit edit : misfits.nodes) {
      if (edit.parent && edit.parent->added != kNone && scene_.nodes.find({edit.parent->added}) == nullptr)
        edit.parent.reset();
      std::erase_if(edit.joints, [this](u32 joint) { return scene_.nodes.find({joint}) == nullptr; });
      if (edit.node.file) {
        overrides_.nodes.push_back(std::move(edit));
      } else {
        unfinished[edit.node.added] = edit;
      }
    }
    scene_.nodes.for_each_change(
        scene_.file_nodes, [&](Id<scene::Node> id, const scene::Node* was, const scene::Node* now) {
          if (was == nullptr) {
            overrides_.added.push_back(added(id, *now));
            if (unfinished.contains(id.index)) complete(overrides_.added.back(), unfinished[id.index]);
          } else if (now != nullptr && *now != *was) {
            overrides_.nodes.push_back(difference(id, *now, *was));
          } else if (now == nullptr && (!was->parent || scene_.nodes.find(was->parent) != nullptr)) {
            overrides_.nodes.push_back({.node = link(id), .deleted = true});
          }
        });
  }

 private:
  /// Not made for a scene whose files' nodes and materials no edit names.
  const FileIndex& index() { return index_ ? *index_ : index_.emplace(scene_); }

  NodeLink link(Id<scene::Node> id) {
    if (!id || is_added(scene_, id)) return {.added = id.index};
    return {.file = index().reference(id)};
  }

  NodeEdit difference(Id<scene::Node> id, const scene::Node& node, const scene::Node& base) {
    NodeEdit edit{.node = link(id), .parent_inverse = node.parent_inverse};
    if (node.name != base.name) edit.name = node.name;
    if (node.parent != base.parent) edit.parent = link(node.parent);
    if (node.pose != base.pose) edit.pose.emplace(node.pose).pivot += mesh_offset(node);
    if (node.hidden != base.hidden) edit.hidden = node.hidden;
    if (const Id<scene::NamedMaterial> material = material_of(node)) {
      const Id<scene::NamedMaterial> origin = scene_.materials[material].origin;
      if (origin != material_of(base)) edit.material = index().reference(origin);
      if (origin != material) edit.own = material_changes(scene_, material);
    }
    if (const auto* light = std::get_if<scene::Light>(&base.content);
        light != nullptr && node.content != base.content)
      edit.light = differences(std::get<scene::Light>(node.content), *light, scene::light_fields());
    return edit;
  }

  NodeEdit added(Id<scene::Node> id, const scene::Node& node) {
    const scene::Node* original = scene_.file_nodes.find(node.origin);
    NodeEdit edit = difference(id, node, original != nullptr ? *original : scene::Node());
    edit.name = node.name;
    if (original == nullptr) {
      if (const auto* light = std::get_if<scene::Light>(&node.content))
        edit.light = differences(*light, scene::Light(), scene::light_fields());
      if (const auto* label = std::get_if<scene::Label>(&node.content))
        edit.label = differences(*label, scene::Label(), scene::label_fields());
      return edit;
    }
    edit.copy = index().reference(node.origin);
    if (const auto* mesh = std::get_if<scene::MeshInstance>(&node.content); mesh != nullptr && mesh->skin) {
      const scene::Skin& skin = scene_.skins[mesh->skin];
      for (const Id<scene::Node> joint : skin.joints) {
        if (joint != skin.root && is_added(scene_, joint)) edit.joints.push_back(joint.index);
      }
      if (is_added(scene_, skin.root)) edit.joints.push_back(skin.root.index);
    }
    return edit;
  }

  static void complete(NodeEdit& edit, const NodeEdit& misfit) {
    if (misfit.copy) {
      edit.copy = misfit.copy;
      edit.own = misfit.own;
      edit.light = misfit.light;
      edit.joints = misfit.joints;
    }
    if (!edit.material) edit.material = misfit.material;
    if (!edit.parent && misfit.parent) {
      edit.parent = misfit.parent;
      edit.parent_inverse = misfit.parent_inverse;
    }
  }

  const scene::Scene& scene_;
  Overrides& overrides_;
  std::optional<FileIndex> index_;
};

bool was_never_read(const Document& document) { return document.scene.models.end_index() == 0; }

}  // namespace

const std::vector<std::string>& axis_names() {
  static const std::vector<std::string> names = {"x", "y", "z"};
  return names;
}

bool Overrides::has_edits() const {
  return !added.empty() || !nodes.empty() || !materials.empty() || (version1 && !version1->empty());
}

std::vector<ModelEntry> model_entries(const Document& document) {
  const scene::Scene& scene = document.scene;
  std::vector<ModelEntry> entries;
  if (was_never_read(document)) {
    if (document.pending) entries = document.pending->models;
    if (entries.empty()) entries.emplace_back();
  } else if (scene.models.find({0}) == nullptr) {
    entries.push_back({.deleted = true, .metres_per_unit = metres_per_unit(scene)});
  }
  scene.models.for_each([&](Id<scene::Model> id, const scene::Model& model) {
    const bool turned = model.up != model.file_up || usual_up(format_source(model), document.params);
    entries.push_back({.source = model.source,
                       .name = scene.file_nodes[model.root].name,
                       .up = turned && first_tile(scene, id) == id ? std::optional(model.up) : std::nullopt,
                       .clip = model.clip});
  });
  if (!entries[0].deleted) entries[0].source = document.source;
  return entries;
}

Overrides describe(const Document& document) {
  const Overrides none;
  const Overrides& pending = document.pending ? *document.pending : none;
  Overrides overrides = was_never_read(document) ? pending : none;
  overrides.models = model_entries(document);
  if (was_never_read(document)) return overrides;

  Describer(document.scene, overrides).run(pending);
  auto entry = overrides.models.end() - document.scene.models.size();
  document.scene.models.for_each([&](Id<scene::Model> /*id*/, const scene::Model& model) {
    const auto younger = std::ranges::partition_point(
        overrides.added, [&model](const NodeEdit& edit) { return edit.node.added < model.root.index; });
    (entry++)->after = static_cast<u32>(younger - overrides.added.begin());
  });
  return overrides;
}

scene::NodeList same_nodes(const scene::Scene& before, const scene::Scene& after, scene::NodeSpan nodes) {
  if (nodes.empty()) return {};
  const auto added_to = [](const scene::Scene& scene) {
    scene::NodeList list;
    scene.nodes.for_each_change(
        scene.file_nodes, [&list](Id<scene::Node> id, const scene::Node* was, const scene::Node* /*now*/) {
          if (was == nullptr) list.push_back(id);
        });
    return list;
  };
  const scene::NodeList added_before = added_to(before);
  const scene::NodeList added_after = added_to(after);
  const FileIndex was(before);
  const FileIndex now(after);
  scene::NodeList result;
  for (const Id<scene::Node> id : nodes) {
    if (before.nodes.find(id) == nullptr) continue;
    Id<scene::Node> same;
    if (is_added(before, id)) {
      const auto age = std::ranges::lower_bound(added_before, id) - added_before.begin();
      if (age < std::ssize(added_after) && after.nodes[added_after[age]].name == before.nodes[id].name)
        same = added_after[age];
    } else {
      const Reference reference = was.reference(id);
      same = now.node(reference);
      if (const scene::NodeList heirs = now.node_heirs(reference); !same && !heirs.empty())
        same = heirs.front();
      if (same && reference.part != kNone) same = now.part(same, reference.part);
    }
    if (after.nodes.find(same) != nullptr) result.push_back(same);
  }
  return result;
}

}  // namespace lucida::project
