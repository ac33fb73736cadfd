#include "app/project/apply_edits.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "app/base/wording.h"
#include "app/scene/material_edits.h"
#include "app/scene/models.h"
#include "app/scene/pose_edits.h"
#include "kernels/core/format.h"

namespace lucida::project {
namespace {

/// Finds what references stand for, and warns once of each that is not there.
class Matcher {
 public:
  Matcher(const scene::Scene& scene, const Overrides& overrides, std::vector<std::string>& warnings)
      : index_(scene), warnings_(warnings) {
    // What one edit finds by name cannot stand in for the missing target of another.
    for (const MaterialEdit& edit : overrides.materials)
      taken_materials_.insert(index_.material(edit.material));
    for (const NodeEdit& edit : overrides.nodes) taken_nodes_.insert(index_.node(*edit.node.file));
  }

  const FileIndex& index() const { return index_; }

  Id<scene::Node> node(const Reference& reference) {
    Id<scene::Node> id = index_.node(reference);
    if (!id) id = heir("node", reference, "the model", index_.node_heirs(reference), taken_nodes_);
    if (!id || reference.part == kNone) return id;
    id = index_.part(id, reference.part);
    if (!id) warn(reference, formatted("has no part {}", reference.part));
    return id;
  }

  Id<scene::NamedMaterial> material(const Reference& reference) {
    if (const Id<scene::NamedMaterial> id = index_.material(reference)) return id;
    return heir("material", reference, index_.varies(reference) ? "this variant" : "the model",
                index_.material_heirs(reference), taken_materials_);
  }

  void warn(const Reference& node, std::string_view fault) {
    warnings_.push_back(
        formatted("the node {} {}: its edit is kept, but has no effect", quoted_reference(node), fault));
  }

 private:
  template <class T>
  Id<T> heir(std::string_view kind, const Reference& reference, std::string_view where,
             const std::vector<Id<T>>& candidates, std::set<Id<T>>& taken) {
    const auto [entry, is_new] =
        heirs_.try_emplace({kind, reference.model, reference.name, reference.occurrence}, kNone);
    if (!is_new) return {entry->second};
    for (const Id<T> id : candidates) {
      if (!taken.insert(id).second) continue;
      const std::string name = index_.reference(id).name;
      warnings_.push_back(misfit_warning(kind, reference, where, &name));
      return {entry->second = id.index};
    }
    warnings_.push_back(misfit_warning(kind, reference, where));
    return {};
  }

  FileIndex index_;
  std::vector<std::string>& warnings_;
  std::set<Id<scene::Node>> taken_nodes_;
  std::set<Id<scene::NamedMaterial>> taken_materials_;
  std::map<std::tuple<std::string_view, std::string, std::string, u32>, u32> heirs_;
};

class Overrider {
 public:
  Overrider(scene::Scene& scene, const Overrides& overrides, std::map<u32, Id<scene::Node>> added,
            Overrides& misfits)
      : scene_(scene),
        overrides_(overrides),
        added_(std::move(added)),
        misfits_(misfits),
        matcher_(scene, overrides, misfits.warnings) {}

  void run() {
    for (const MaterialEdit& edit : overrides_.materials) change_material(edit);
    for (const NodeEdit& edit : overrides_.added) create(edit);
    for (const NodeEdit& edit : overrides_.nodes) {
      const Id<scene::Node> id = matcher_.node(*edit.node.file);
      id ? void(targets_.emplace_back(id, &edit)) : keep(edit);
    }
    for (const auto& [id, edit] : targets_) change(id, *edit);
    break_cycles();
    place();
  }

 private:
  void keep(NodeEdit edit) {
    const auto renumber = [this](u32& number) { number = number == kNone ? kNone : added_.at(number).index; };
    renumber(edit.node.added);
    edit.copies_subtree = false;  // others may come to name it
    if (edit.parent) renumber(edit.parent->added);
    std::ranges::for_each(edit.joints, renumber);
    misfits_.nodes.push_back(std::move(edit));
  }

  void change_material(const MaterialEdit& edit) {
    const Id<scene::NamedMaterial> id = matcher_.material(edit.material);
    if (!id) return misfits_.materials.push_back(edit);
    Changes changes = edit.changes;
    changes.merge(material_changes(scene_, id));
    set_material_changes(scene_, id, std::move(changes));
  }

  /// A copy of a node that is gone stays empty, and so goes on holding its children.
  void create(const NodeEdit& edit) {
    Id<scene::Node>& id = added_.at(edit.node.added);
    const Id<scene::Node> original = edit.copy ? matcher_.node(*edit.copy) : Id<scene::Node>();
    if (original && edit.copies_subtree) {
      if (files_.scene().nodes.empty()) {
        scene::Scene as_read = scene_;
        as_read.nodes = as_read.file_nodes;
        files_.update(as_read, {});
      }
      scene_.nodes.erase(id);
      id = duplicate_nodes(scene_, files_, {&original, 1}).front();
    } else if (original) {
      scene_.nodes.set(id, scene_.file_nodes[original]);
    } else if (edit.copy) {
      scene_.nodes.edit(id).name = edit.copy->name.substr(edit.copy->name.rfind('/') + 1);
    } else if (edit.label) {
      scene_.nodes.set(
          id, {.name = "label", .content = changed(scene::Label(), scene::label_fields(), *edit.label)});
    } else {
      scene_.nodes.set(id, edit.light ? scene::Node{.name = "light", .content = scene::Light()}
                                      : scene::Node{.name = "group"});
    }
    targets_.emplace_back(id, &edit);
  }

  void change(Id<scene::Node> id, const NodeEdit& edit) {
    NodeEdit rest{.node = edit.node};
    if (edit.name) rename_node(scene_, id, *edit.name);
    if (!change_parent(id, edit)) {
      rest.parent = edit.parent;
      rest.parent_inverse = edit.parent_inverse;
    }
    if (edit.copy && !scene_.nodes[id].origin) {
      NodeEdit whole = edit;
      whole.parent = rest.parent;
      return keep(std::move(whole));
    }
    if (edit.material || edit.own) change_material(id, edit, rest);
    if (const auto* light = std::get_if<scene::Light>(&scene_.nodes[id].content);
        light != nullptr && edit.light) {
      set_light(scene_, id, changed(*light, scene::light_fields(), *edit.light));
    } else if (edit.light) {
      rest.light = edit.light;
      matcher_.warn(name_of(id, edit), "is no light");
    }
    if (!edit.joints.empty()) follow_joints(id, edit.joints);
    if (rest.parent || rest.material || rest.own || rest.light) keep(std::move(rest));
  }

  Reference name_of(Id<scene::Node> id, const NodeEdit& edit) const {
    return edit.node.file.value_or(Reference{scene_.nodes[id].name});
  }

  bool change_parent(Id<scene::Node> id, const NodeEdit& edit) {
    if (edit.parent) {
      const NodeLink& link = *edit.parent;
      const Id<scene::Node> parent = link.file             ? matcher_.node(*link.file)
                                     : link.added != kNone ? added_.at(link.added)
                                                           : Id<scene::Node>();
      if (link.file && !parent) return false;
      // A node that gains a child in its file hands its mesh to a part.
      const bool handed = edit.label && link.file && !material_of(scene_.nodes[parent]);
      scene_.nodes.edit(id).parent = handed ? matcher_.index().part(parent, 0) : parent;
    }
    if (edit.parent_inverse) scene_.nodes.edit(id).parent_inverse = edit.parent_inverse;
    return true;
  }

  void change_material(Id<scene::Node> id, const NodeEdit& edit, NodeEdit& rest) {
    // A node that gains a child in its file hands its mesh to a part.
    if (!material_of(scene_.nodes[id])) id = matcher_.index().part(id, 0);
    if (!material_of(scene_.nodes[id])) {
      rest.material = edit.material;
      rest.own = edit.own;
      return matcher_.warn(name_of(id, edit), "has no material");
    }
    if (edit.material) {
      const Id<scene::NamedMaterial> material = matcher_.material(*edit.material);
      material ? assign_material(scene_, {&id, 1}, material) : void(rest.material = edit.material);
    }
    if (!edit.own) return;
    set_own_material(scene_, id, true);
    set_material_changes(scene_, material_of(scene_.nodes[id]), *edit.own);
  }

  void follow_joints(Id<scene::Node> id, const std::vector<u32>& joints) {
    auto* mesh = std::get_if<scene::MeshInstance>(&scene_.nodes.edit(id).content);
    if (mesh == nullptr || !mesh->skin) return;
    const auto [entry, is_new] = skins_.try_emplace({mesh->skin, joints});
    if (is_new) {
      std::map<Id<scene::Node>, Id<scene::Node>> copies;
      for (const u32 number : joints) copies[scene_.nodes[added_.at(number)].origin] = added_.at(number);
      const auto replace = [&copies](Id<scene::Node>& joint) {
        joint = copies.try_emplace(joint, joint).first->second;
      };
      scene::Skin skin = scene_.skins[mesh->skin];
      replace(skin.root);
      std::ranges::for_each(skin.joints, replace);
      entry->second = scene_.skins.add(std::move(skin));
    }
    mesh->skin = entry->second;
  }

  /// New parents that fit one hierarchy may close a loop in another.
  void break_cycles() {
    std::vector<u32> walks(scene_.nodes.end_index(), 0);
    u32 walk = 0;
    for (const auto& target : targets_) {
      ++walk;
      Id<scene::Node> id = target.first;
      for (; id && walks[id.index] == 0; id = scene_.nodes[id].parent) walks[id.index] = walk;
      if (!id || walks[id.index] != walk) continue;
      scene_.nodes.edit(id).parent = {};
      misfits_.warnings.push_back("the node " + in_quotes(scene_.nodes[id].name) +
                                  " would be under itself, and was put at the top");
    }
  }

  void place() {
    scene::PosedScene unposed;
    if (std::ranges::any_of(targets_, [](const auto& target) { return target.second->centred; }))
      unposed.update(scene_, {});
    scene::NodeList deleted;
    for (const auto& [id, edit] : targets_) {
      if (edit->pose) scene_.nodes.edit(id).pose = *edit->pose;
      if (edit->pose && needs_pivot(*edit->pose))
        scene_.nodes.edit(id).pose.pivot -= mesh_offset(scene_.nodes[id]);
      if (edit->centred) scene_.nodes.edit(id).pose.pivot = centre_pivot(unposed, id);
      if (edit->hidden) set_hidden(scene_, {&id, 1}, *edit->hidden);
      if (edit->deleted) deleted.push_back(id);
    }
    if (deleted.empty()) return;
    unposed.update(scene_, {});
    erase_subtrees(scene_, unposed, deleted);
  }

  scene::Scene& scene_;
  const Overrides& overrides_;
  std::map<u32, Id<scene::Node>> added_;
  /// The models as they were read, once a subtree has to be copied.
  scene::PosedScene files_;
  Overrides& misfits_;
  Matcher matcher_;
  std::vector<std::pair<Id<scene::Node>, const NodeEdit*>> targets_;
  std::map<std::pair<Id<scene::Skin>, std::vector<u32>>, Id<scene::Skin>> skins_;
};

}  // namespace

void apply_edits(scene::Scene& scene, const Overrides& overrides, std::map<u32, Id<scene::Node>> added,
                 Overrides& misfits) {
  Overrider(scene, overrides, std::move(added), misfits).run();
}

}  // namespace lucida::project
