#include "app/viewer/editor/material_inspector.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "app/scene/material_edits.h"
#include "app/viewer/editor/field_row.h"
#include "app/viewer/editor/label_tools.h"
#include "app/viewer/editor/library_picker.h"
#include "app/viewer/editor/texture_slots.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {

void MaterialInspector::refresh(const EditorContext& context) {
  const scene::Scene& scene = context.scene();
  const scene::PosedScene& posed = context.posed();
  const Selection& selection = context.selection;
  const NodeWatch::Changed changed = watch_.update(scene);
  const bool reselected = std::exchange(selection_version_, selection.version()) != selection.version();
  if (reselected || changed.structure || changed.materials) {
    const Id<scene::Node> chosen = only_ && !reselected ? slots_[*only_].nodes.front() : Id<scene::Node>();
    only_.reset();
    slots_.clear();
    slot_names_ = {""};
    scene::NodeList roots = topmost(scene, selection.nodes());
    std::ranges::stable_partition(roots, [&](Id<scene::Node> root) { return root == selection.active(); });
    std::unordered_map<u32, std::size_t> places;
    for (const Id<scene::Node> root : roots) {
      for (const Id<scene::Node> node : posed.subtree(root)) {
        const Id<scene::NamedMaterial> material = material_of(scene.nodes[node]);
        if (!material) continue;
        const auto [place, fresh] = places.try_emplace(material.index, slots_.size());
        if (fresh) slots_.push_back({material});
        if (fresh)
          slot_names_.push_back(std::to_string(slots_.size()) + "  " + scene.materials[material].name);
        slots_[place->second].nodes.push_back(node);
        if (node == chosen) only_ = place->second;
      }
    }
    slot_names_[0] = "All " + counted(slots_.size(), "material");
    recount_ = true;
  }
  if (!std::exchange(recount_, false)) return;
  others_ = 0;
  for (const Slot& slot : targets()) others_ += posed.users(slot.material) - slot.nodes.size();
  own_ = std::ranges::all_of(targets(), [&scene](const Slot& slot) { return is_own(scene, slot.material); });
}

scene::NodeList MaterialInspector::target_nodes() const {
  scene::NodeList nodes;
  for (const Slot& slot : targets()) nodes.insert(nodes.end(), slot.nodes.begin(), slot.nodes.end());
  return nodes;
}

void MaterialInspector::draw_slot_choice() {
  if (slots_.size() < 2) return;
  form_label("Change",
             "The selection has several materials. What is set below goes to all of them, or to the one "
             "chosen here.");
  if (const auto picked = choose("##slot", slot_names_[only_ ? *only_ + 1 : 0], slot_names_)) {
    only_ = *picked == 0 ? std::nullopt : std::optional(*picked - 1);
    recount_ = true;
  }
}

void MaterialInspector::draw_assignment(EditorContext& context) {
  scene::Scene& scene = context.scene();
  if (std::exchange(listed_, scene.file_materials) != scene.file_materials) {
    offered_.clear();
    offered_names_.clear();
    listed_.for_each([this](Id<scene::NamedMaterial> id, const scene::NamedMaterial& material) {
      offered_.push_back(id);
      offered_names_.push_back(material.name);
    });
  }
  const Slot& first = targets().front();
  const scene::NamedMaterial shown = scene.materials[first.material];
  form_label("Material", "Any material of the scene's models can be given to the selection.");
  const auto picked = choose("##material", targets().size() > 1 ? "Several" : shown.name, offered_names_);
  if (picked) assign_material(scene, target_nodes(), offered_[*picked]);
  ImGui::TableNextColumn();
  if (shown.origin == file_material_of(scene, first.nodes.front()) || !reset_button()) return;
  for (const Id<scene::Node> node : target_nodes())
    assign_material(scene, {&node, 1}, file_material_of(scene, node));
}

void MaterialInspector::draw_sharing(EditorContext& context) const {
  if (!own_ && others_ == 0) return;
  constexpr const char* kHelp =
      "Gives it a copy of the material, so that changes leave the others as they are.";
  form_label("Make it its own", kHelp);
  if (bool own = own_; ImGui::Checkbox("##own", &own)) {
    for (const Id<scene::Node> node : target_nodes()) set_own_material(context.scene(), node, own);
  }
  tooltip(kHelp);
  if (own_) return;
  ImGui::SameLine();
  dim_paragraph("shared with " + with_commas(others_) + " more");
}

void MaterialInspector::draw_library(EditorContext& context) const {
  scene::Scene& scene = context.scene();
  const Changes changes = material_changes(scene, targets().front().material);
  const scene::MaterialPreset* chosen =
      changes.contains("preset") ? scene::find_preset(std::get<std::string>(changes.at("preset"))) : nullptr;
  form_label("Library", "Ready-made materials. Each sets all the fields at once.");
  const scene::MaterialPreset* picked =
      pick_from_library(context.thumbnails, chosen != nullptr ? preset_title(*chosen) : "Choose", chosen);
  if (picked != nullptr) apply_preset(scene, target_nodes(), *picked);
  ImGui::TableNextColumn();
  ImGui::PushID("library");
  if (!changes.empty() && reset_button("Back to the material as its file has it")) {
    for (const Slot& slot : targets()) set_material_changes(scene, slot.material, {});
  }
  ImGui::PopID();
}

void MaterialInspector::draw_fields(scene::Scene& scene, std::string_view group) const {
  const Id<scene::NamedMaterial> first = targets().front().material;
  const Changes shown = material_changes(scene, first);
  const scene::MaterialForm base = scene::base_form(file_material(scene, first), shown);
  const scene::MaterialForm now = changed(base, scene::material_fields(), shown);
  for (const Field<scene::MaterialForm>& field : scene::material_fields()) {
    const std::string& key = field.spec.key;
    const auto change = shown.find(key);
    if (field.group != group || (!field.applies(now) && change == shown.end())) continue;
    const ParamValue original = field.get(base);
    const std::optional<ParamValue> value =
        field_row(field.spec, change == shown.end() ? original : change->second, original);
    if (!value) continue;
    // Going back to the file's value takes each material back to its own.
    for (const Slot& slot : targets()) {
      Changes changes = material_changes(scene, slot.material);
      *value == original ? void(changes.erase(key)) : void(changes[key] = *value);
      set_material_changes(scene, slot.material, std::move(changes));
    }
  }
}

void MaterialInspector::draw(EditorContext& context) {
  refresh(context);
  if (slots_.empty()) return;
  ImGui::Separator();
  if (const Form form("choice"); form) {
    draw_slot_choice();
    draw_assignment(context);
    refresh(context);
    draw_sharing(context);
    refresh(context);
  }
  scene::Scene& scene = context.scene();
  if (const Form form("material"); form) {
    draw_library(context);
    draw_fields(scene, "");
  }
  std::string group;
  for (const Field<scene::MaterialForm>& field : scene::material_fields()) {
    if (field.group == group || field.group == scene::kSourcesGroup) continue;
    group = field.group;
    const bool textures = group == "Textures";
    if (!section(textures ? "Textures and labels" : group.c_str(), textures)) continue;
    if (textures) draw_texture_slots(context, [this] { return target_nodes(); }, targets().front().material);
    if (const Form form((group + " form").c_str()); form) draw_fields(scene, group);
    if (!textures) continue;
    if (ImGui::Button("Add a label...", {-FLT_MIN, 0})) browse_for_label(context);
    tooltip("A picture that is stuck on the surface. Dropping one on an object does the same.");
  }
}

}  // namespace lucida::viewer::edit
