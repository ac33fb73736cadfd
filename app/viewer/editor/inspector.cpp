#include "app/viewer/editor/inspector.h"

#include <utility>

#include "app/project/fields.h"
#include "app/project/material_presets.h"
#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::edit {
namespace {

/// A row of a Form, with a button that resets it if `value` is not `base`. Returns a new value.
std::optional<ParamValue> field_row(const ParamSpec& spec, const ParamValue& value, const ParamValue& base,
                                    double step = 0) {
  // A slider over so many powers of ten would leap.
  if (spec.logarithmic) step = std::get<double>(value) > 0 ? 0.01 * std::get<double>(value) : 0.02;
  ImGui::PushID(spec.key.c_str());
  form_label(spec.label, spec.help);
  std::optional<ParamValue> edited = edit_value(spec, value, step);
  tooltip(spec.help);
  ImGui::TableNextColumn();
  if (value != base && reset_button()) edited = base;
  ImGui::PopID();
  return edited;
}

void draw_misfits(Stage& stage) {
  const std::vector<std::string>& warnings = stage.warnings();
  if (warnings.empty() || !ImGui::TreeNodeEx("misfits", ImGuiTreeNodeFlags_NoTreePushOnOpen,
                                             "Edits that do not fit: %zu", warnings.size()))
    return;
  constexpr std::size_t kMostShown = 20;
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostShown); ++i) dim_paragraph(warnings[i]);
  if (ImGui::Button("Forget them")) stage.change([](EditedScene& scene) { scene.settle(); });
  tooltip("Drops the edits that have no effect, and accepts those that went to another name.");
}

/// The selection's name, and at its right two buttons. Returns whether the second was pressed.
bool draw_title(Stage& stage, std::string_view name, const char* label, const char* help) {
  if (!ImGui::BeginTable("title", 2)) return false;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("buttons", ImGuiTableColumnFlags_WidthFixed);
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  paragraph(name.empty() ? "unnamed" : name.substr(0, 200), ImGui::GetStyleColorVec4(ImGuiCol_CheckMark));
  ImGui::TableNextColumn();
  if (ImGui::Button("Frame")) stage.frame_selection();
  tooltip("Moves the camera to it. (F)");
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  const bool pressed = ImGui::Button(label);
  tooltip(help);
  ImGui::EndTable();
  return pressed;
}

/// A sphere stays round, so its scale is one number.
ParamSpec radius_spec(ParamSpec scale) {
  scale.type = ParamType::kFloat;
  scale.logarithmic = true;
  scale.help = "Multiplies its radius.";
  return scale;
}

void draw_pose(Stage& stage, u32 object) {
  const Form form("pose");
  if (!form) return;
  ObjectEdit edit = stage.edited().object(object);
  const bool sphere = stage.edited().catalog().sphere(object) != kNone;
  for (const Field<Pose>& field : pose_fields()) {
    const std::string& key = field.spec.key;
    if (sphere && key == "scale") {
      const auto size = field_row(radius_spec(field.spec), shortest_decimal(edit.pose.scale.x), 1.0);
      if (size) edit.pose.scale = vec3(static_cast<float>(std::get<double>(*size)));
    } else if (!sphere || key == "move") {
      const double step = key == "move" ? stage.length_step() : key == "rotate" ? 0.5 : 0;
      if (const auto value = field_row(field.spec, field.get(edit.pose), field.get(Pose{}), step))
        field.set(edit.pose, *value);
    }
  }
  if (edit != stage.edited().object(object))
    stage.change([&](EditedScene& scene) { scene.set_object(object, edit); });
}

void draw_part_choice(Stage& stage) {
  Selection selection = stage.selection();
  const EditedScene& scene = stage.edited();
  std::vector<std::string> names;
  names.reserve(scene.catalog().parts(selection.index));
  for (u32 part = 0; part < scene.catalog().parts(selection.index); ++part) {
    names.push_back(
        formatted("{}  {}", part + 1, scene.catalog().materials()[scene.material(selection.index, part)]));
  }
  if (names.size() < 2) return;
  form_label(
      "Part",
      "This object has several parts, each with a material. Clicking one in the picture chooses it too.");
  if (const auto picked = choose("##part", names[selection.part], names)) {
    selection.part = static_cast<u32>(*picked);
    stage.select(selection);
  }
}

void draw_material_choice(Stage& stage, u32 object, u32 part) {
  const EditedScene& edited = stage.edited();
  const std::vector<std::string>& names = stage.scene()->material_names;
  form_label("Material", "Any of the file's materials can be given to it.");
  std::optional<std::size_t> picked = choose("##material", names[edited.material(object, part)], names);
  ImGui::TableNextColumn();
  if (edited.material(object, part) != edited.file_material(object, part) && reset_button())
    picked = edited.file_material(object, part);
  if (picked)
    stage.change([&](EditedScene& scene) { scene.set_material(object, part, static_cast<u32>(*picked)); });

  bool own = edited.has_own_material(object, part);
  const u32 others = stage.users_of(edited.material(object, part)) - (own ? 0 : 1);
  if (!own && others == 0) return;
  constexpr const char* kHelp =
      "Gives it a copy of the material, so that changes leave the others as they are.";
  form_label("Make it its own", kHelp);
  if (ImGui::Checkbox("##own", &own))
    stage.change([&](EditedScene& scene) { scene.set_own_material(object, part, own); });
  tooltip(kHelp);
  if (own) return;
  ImGui::SameLine();
  dim_paragraph(formatted("shared with {} more", with_commas(others)));
}

void draw_preset_choice(const Material& original, Changes& changes) {
  form_label("Look", "Sets all the fields at once.");
  const std::vector<std::string>& names = material_preset_names();
  std::string_view current = changes.empty() ? "As in the file" : "Custom";
  for (std::size_t i = 0; i < names.size() && !changes.empty(); ++i) {
    if (material_preset(i, original, changes) == changes) current = names[i];
  }
  if (const auto picked = choose("##look", current, names))
    changes = material_preset(*picked, original, changes);
  ImGui::TableNextColumn();
  ImGui::PushID("look");
  if (!changes.empty() && reset_button()) changes.clear();
  ImGui::PopID();
}

void draw_material_group(std::string_view group, const MaterialForm& base, Changes& changes) {
  const MaterialForm now = changed(base, material_fields(), changes);
  for (const Field<MaterialForm>& field : material_fields()) {
    const std::string& key = field.spec.key;
    const auto change = changes.find(key);
    if (field.group != group || (!field.applies(now) && change == changes.end())) continue;
    const ParamValue original = field.get(base);
    if (const auto value =
            field_row(field.spec, change == changes.end() ? original : change->second, original)) {
      *value == original ? void(changes.erase(key)) : void(changes[key] = *value);
    }
  }
}

void draw_material(Stage& stage, u32 object) {
  if (const Form form("choice"); form) {
    draw_part_choice(stage);
    draw_material_choice(stage, object, stage.selection().part);
  }
  const u32 part = stage.selection().part;
  const MaterialForm base(stage.scene()->materials[stage.edited().material(object, part)]);
  const Changes before = stage.edited().material_changes(object, part);
  Changes changes = before;
  if (const Form form("material"); form) {
    draw_preset_choice(base, changes);
    draw_material_group("", base, changes);
  }
  std::string group;
  for (const Field<MaterialForm>& field : material_fields()) {
    if (field.group == group || !field.applies(base)) continue;
    group = field.group;
    if (!section(group.c_str(), false)) continue;
    if (const Form form((group + " form").c_str()); form) draw_material_group(group, base, changes);
  }
  if (changes != before)
    stage.change([&](EditedScene& scene) { scene.set_material_changes(object, part, changes); });
}

void draw_object(Stage& stage, u32 object) {
  const Selection selection = stage.selection();
  if (draw_title(stage, stage.edited().catalog().objects()[object],
                 stage.is_hidden(selection) ? "Show" : "Hide", "Hides or shows it. (H)")) {
    stage.toggle_hidden(selection);
  }
  draw_pose(stage, object);
  ImGui::Separator();
  draw_material(stage, object);
}

}  // namespace

void Inspector::draw_light(Stage& stage, u32 index) {
  if (draw_title(stage, stage.edited().light_name(index), "Remove", "Takes the light away. (Delete)"))
    return stage.remove_selection();
  const Form form("light");
  if (!form) return;
  const Light before = stage.lights()[index];
  const Light base = stage.edited().file_light(index).value_or(first_light_);
  Light light = before;
  for (const Field<Light>& field : light_fields()) {
    if (!field.applies(before)) continue;
    const double step = field.spec.key == "position" ? stage.length_step() : 0;
    if (const auto value = field_row(field.spec, field.get(before), field.get(base), step))
      field.set(light, *value);
  }
  if ((light.kind == Light::Kind::kSun) != (before.kind == Light::Kind::kSun)) {
    // A sun does not fade with distance, so this keeps what the camera looks at as bright as it was.
    const float falloff = length_squared(light.position - vec3(stage.view().target()));
    if (falloff > 0) light.intensity *= light.kind == Light::Kind::kSun ? 1 / falloff : falloff;
  }
  if (light != before) stage.change([&](EditedScene& scene) { scene.set_light(index, light); });
}

void Inspector::draw(Stage& stage) {
  draw_misfits(stage);
  const Selection selection = stage.selection();
  if (!std::exchange(shown_, selection).same_thing(selection) && selection.is_light())
    first_light_ = stage.lights()[selection.index];
  if (selection.is_object()) {
    draw_object(stage, selection.index);
  } else if (selection.is_light()) {
    draw_light(stage, selection.index);
  } else {
    dim_paragraph("Click an object or a light, here or in the picture, to move it or change how it looks.");
  }
}

}  // namespace lucida::edit
