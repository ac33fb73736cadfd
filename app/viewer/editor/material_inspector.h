// The materials of the meshes and spheres under the selection. A change goes to all of them, or to one.
#pragma once

#include "app/viewer/editor/context.h"
#include "app/viewer/editor/node_watch.h"

namespace lucida::viewer::edit {

class MaterialInspector {
 public:
  /// Draws nothing if there is no mesh or sphere under the selection.
  void draw(EditorContext& context);

 private:
  /// The selected nodes that have one material.
  struct Slot {
    Id<scene::NamedMaterial> material;
    scene::NodeList nodes;
  };

  void refresh(const EditorContext& context);
  /// Those that a change goes to. The fields show the first.
  std::span<const Slot> targets() const { return only_ ? std::span(slots_).subspan(*only_, 1) : slots_; }
  scene::NodeList target_nodes() const;
  void draw_slot_choice();
  void draw_assignment(EditorContext& context);
  void draw_sharing(EditorContext& context) const;
  void draw_library(EditorContext& context) const;
  void draw_fields(scene::Scene& scene, std::string_view group) const;

  NodeWatch watch_;
  u64 selection_version_ = 0;
  std::vector<Slot> slots_;
  /// "All", then each slot's.
  std::vector<std::string> slot_names_;
  std::optional<std::size_t> only_;
  /// Of the targets: how many nodes outside them have their materials, and whether all are own copies.
  u64 others_ = 0;
  bool own_ = false;
  bool recount_ = false;

  /// What can be assigned, and the table that it was listed from.
  Table<scene::NamedMaterial> listed_;
  std::vector<Id<scene::NamedMaterial>> offered_;
  std::vector<std::string> offered_names_;
};

}  // namespace lucida::viewer::edit
