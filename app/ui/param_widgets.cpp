#include "app/ui/param_widgets.h"

#include <algorithm>
#include <format>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/ui/gui.h"
#include "app/ui/widgets.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

using Edited = std::optional<ParamValue>;

constexpr const char* kId = "##value";

/// Across a longer range a slider's steps would be useless, and the value is dragged instead.
bool suits_slider(const ParamSpec& spec) { return spec.max - spec.min <= (spec.logarithmic ? 1e15 : 2000); }

template <class T>
Edited edit_number(const ParamSpec& spec, T value) {
  constexpr bool kWhole = std::is_integral_v<T>;
  constexpr ImGuiDataType kType = kWhole ? ImGuiDataType_S64 : ImGuiDataType_Double;
  constexpr double kLargest = kWhole ? 4e18 : 1e30;
  const char* format = kWhole ? "%lld" : "%.4g";
  const auto min = static_cast<T>(std::max(spec.min, -kLargest));
  const auto max = static_cast<T>(std::min(spec.max, kLargest));
  const auto speed =
      static_cast<float>(std::max(0.005 * std::abs(static_cast<double>(value)), kWhole ? 0.2 : 0.001));
  // Without NoRoundToFormat, a typed value would be cut to the digits that are shown.
  const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat;
  const bool changed =
      suits_slider(spec) ? ImGui::SliderScalar(kId, kType, &value, &min, &max, format,
                                               flags | (spec.logarithmic ? ImGuiSliderFlags_Logarithmic : 0))
                         : ImGui::DragScalar(kId, kType, &value, speed, &min, &max, format, flags);
  return changed ? Edited(std::clamp(value, min, max)) : std::nullopt;
}

Edited edit_vector(const ParamSpec& spec, vec3 value) {
  // A little inside the range, which rounding to float might otherwise leave.
  const auto min = static_cast<float>(std::max(spec.min, -1e29));
  const auto max = static_cast<float>(std::min(spec.max, 1e29));
  const bool changed =
      spec.type == ParamType::kColor
          ? ImGui::ColorEdit3(kId, &value.x,
                              ImGuiColorEditFlags_Float | (max > 1 ? ImGuiColorEditFlags_HDR : 0))
          : ImGui::DragFloat3(kId, &value.x, std::max(0.003F * length(value), 0.001F), min, max, "%.3g",
                              ImGuiSliderFlags_NoRoundToFormat);
  return changed ? Edited(glm::clamp(value, min, max)) : std::nullopt;
}

/// Applies on Enter, since half a file name is not worth trying.
Edited edit_text(std::string value) {
  return ImGui::InputText(kId, &value, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_ElideLeft)
             ? Edited(value)
             : std::nullopt;
}

Edited edit_choice(const std::string& value, std::span<const std::string> choices) {
  const std::optional<std::size_t> picked = choose(kId, value, choices);
  return picked ? Edited(choices[*picked]) : std::nullopt;
}

/// Text, with a list of the usual values beside it.
Edited edit_suggested(const std::string& value, std::span<const std::string> suggestions) {
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight());
  Edited edited = edit_text(value);
  ImGui::SameLine(0, 0);
  if (ImGui::BeginCombo("##suggestions", nullptr,
                        ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) {
    for (const std::string& suggestion : suggestions) {
      if (ImGui::Selectable(suggestion.c_str(), suggestion == value)) edited = suggestion;
    }
    ImGui::EndCombo();
  }
  return edited;
}

/// The list starts at -1, which frames the model.
Edited edit_scene_camera(const Scene& scene, std::int64_t index) {
  std::vector<std::string> names = {"Frame the model"};
  for (const NamedCamera& camera : scene.cameras)
    names.push_back(std::format("{}  {}", names.size() - 1, camera.name));
  const std::optional<std::size_t> picked =
      choose(kId, names[index + 1 < std::ssize(names) ? index + 1 : 0], names);
  return picked ? Edited(static_cast<std::int64_t>(*picked) - 1) : std::nullopt;
}

Edited edit_value(const ParamSpec& spec, const ParamValue& value, const Scene* scene) {
  // These few take their choices from the open file, which a declaration cannot know.
  if (scene != nullptr) {
    if (spec.key == "scene.camera") return edit_scene_camera(*scene, std::get<std::int64_t>(value));
    if (spec.key == "scene.variant") return edit_choice(std::get<std::string>(value), scene->variants);
    if (spec.key == "scene.animation") return edit_choice(std::get<std::string>(value), scene->animations);
  }
  if (spec.key == "env.source") {
    return edit_suggested(std::get<std::string>(value),
                          std::vector<std::string>{"sky", "studio", "1,1,1", "none"});
  }
  switch (spec.type) {
    case ParamType::kBool: {
      bool on = std::get<bool>(value);
      return ImGui::Checkbox(kId, &on) ? Edited(on) : std::nullopt;
    }
    case ParamType::kInt:
      return edit_number(spec, std::get<std::int64_t>(value));
    case ParamType::kFloat:
      return edit_number(spec, std::get<double>(value));
    case ParamType::kVec3:
    case ParamType::kColor:
      return edit_vector(spec, std::get<vec3>(value));
    case ParamType::kChoice:
      return edit_choice(std::get<std::string>(value), spec.choices);
    case ParamType::kText:
      break;
  }
  return edit_text(std::get<std::string>(value));
}

/// An arrow that turns back, drawn by hand because not every font has one.
bool reset_button() {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool pressed = ImGui::InvisibleButton("reset", {em(1), ImGui::GetFrameHeight()});
  const ImU32 color = ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_CheckMark : ImGuiCol_TextDisabled);
  const ImVec2 centre(corner.x + em(0.5F), corner.y + ImGui::GetFrameHeight() / 2);
  const float r = em(0.33F);
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  canvas->PathArcTo(centre, r, -kPi / 2, kPi);
  canvas->PathStroke(color, 0, em(0.1F));
  canvas->AddTriangleFilled({centre.x - 0.9F * r, centre.y - r}, {centre.x + 0.1F * r, centre.y - 1.65F * r},
                            {centre.x + 0.1F * r, centre.y - 0.35F * r}, color);
  tooltip("Reset");
  return pressed;
}

void draw_row(Session& session, const ParamSpec& spec) {
  Params& params = session.params();
  const std::string help =
      std::format("{}\n--set {}={}", spec.help, spec.key, to_text(params.value(spec.key)));
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  paragraph(spec.label);
  tooltip(help);
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const Edited edited = edit_value(spec, params.value(spec.key), session.scene());
  tooltip(help);
  try {
    if (edited) params.set(spec.key, *edited);
  } catch (const UsageError& error) {
    session.report(error.what());
  }
  ImGui::TableNextColumn();
  if (params.is_set(spec.key) && reset_button()) params.reset(spec.key);
}

}  // namespace

void draw_params(Session& session, std::span<const ParamSpec* const> specs) {
  if (specs.empty() || !ImGui::BeginTable(specs.front()->key.c_str(), 3)) return;
  ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthFixed, em(8.2F));
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("reset", ImGuiTableColumnFlags_WidthFixed, em(1));
  for (const ParamSpec* spec : specs) {
    ImGui::PushID(spec->key.c_str());
    draw_row(session, *spec);
    ImGui::PopID();
  }
  ImGui::EndTable();
}

void draw_param(Session& session, std::string_view key) {
  const ParamSpec* spec = &session.params().spec(key);
  draw_params(session, {&spec, 1});
}

}  // namespace lucida
