#include "app/viewer/widgets/param_widgets.h"

#include <algorithm>

#include <imgui.h>

#include "app/viewer/widgets/number_fields.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/color.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

using Edited = std::optional<ParamValue>;

constexpr const char* kId = "##value";

/// Across a longer range a slider's steps would be useless, and the value is dragged instead.
bool suits_slider(const ParamSpec& spec) { return spec.max - spec.min <= (spec.logarithmic ? 1e15 : 2000); }

template <class T>
Edited edit_number(const ParamSpec& spec, T value, double step) {
  constexpr bool kWhole = std::is_integral_v<T>;
  constexpr double kLargest = kWhole ? 4e18 : 1e30;
  const auto min = static_cast<T>(std::max(spec.min, -kLargest));
  const auto max = static_cast<T>(std::min(spec.max, kLargest));
  const auto speed = static_cast<float>(
      step > 0 ? step : std::max(0.005 * std::abs(static_cast<double>(value)), kWhole ? 0.2 : 0.001));
  bool changed = false;
  if (step == 0 && suits_slider(spec)) {
    changed = slider(kId, value, min, max, plain_number(static_cast<double>(value), 5), spec.logarithmic);
  } else if constexpr (kWhole) {
    changed = ImGui::DragScalar(kId, ImGuiDataType_S64, &value, speed, &min, &max, "%lld");
  } else {
    changed = drag_number(kId, value, speed, min, max);
  }
  return changed ? Edited(std::clamp(value, min, max)) : std::nullopt;
}

template <class Vector>
Edited edit_vector(const ParamSpec& spec, Vector value, double step) {
  glm::dvec3 shown = value;
  if constexpr (std::is_same_v<Vector, vec3>) shown = shortest_decimal(value);
  const auto speed = static_cast<float>(step > 0 ? step : std::max(0.003 * length(shown), 0.001));
  if (!drag_vector(kId, shown, speed, spec.min, spec.max)) return std::nullopt;
  return clamped(spec, Vector(shown));
}

/// A swatch that opens a picker. Both are in sRGB, as the screen is.
Edited edit_color(const ParamSpec& spec, vec3 linear) {
  const auto each = [](vec3 color, float (*convert)(float)) {
    return vec3(convert(color.x), convert(color.y), convert(color.z));
  };
  vec3 shown = each(glm::min(linear, 1.0F), linear_to_srgb);
  if (ImGui::ColorButton(kId, {shown.x, shown.y, shown.z, 1},
                         ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                         {ImGui::CalcItemWidth(), 0})) {
    ImGui::OpenPopup("picker");
  }
  if (!ImGui::BeginPopup("picker")) return std::nullopt;
  Edited edited;
  ImGui::PushItemWidth(em(14));
  if (ImGui::ColorPicker3(kId, &shown.x,
                          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                              ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions)) {
    edited = glm::clamp(each(shown, srgb_to_linear), 0.0F, 1.0F);
  }
  ImGui::PushID("linear");
  if (Edited typed = edit_vector(spec, linear, 0.004)) edited = std::move(typed);
  tooltip("Linear red, green and blue");
  ImGui::PopID();
  ImGui::PopItemWidth();
  ImGui::EndPopup();
  return edited;
}

/// Applies on Enter, since half a file name is not worth trying.
Edited edit_text(std::string value) {
  return text_box(kId, value, "", ImGuiInputTextFlags_EnterReturnsTrue) ? Edited(value) : std::nullopt;
}

Edited edit_choice(const std::string& value, std::span<const std::string> choices) {
  std::vector<std::string> labels(choices.size());
  std::ranges::transform(choices, labels.begin(), as_read);
  const std::optional<std::size_t> picked = choose(kId, as_read(value), labels);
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

}  // namespace

Edited edit_value(const ParamSpec& spec, const ParamValue& value, double step) {
  if (!spec.suggestions.empty()) return edit_suggested(std::get<std::string>(value), spec.suggestions);
  switch (spec.type) {
    case ParamType::kBool: {
      bool on = std::get<bool>(value);
      return ImGui::Checkbox(kId, &on) ? Edited(on) : std::nullopt;
    }
    case ParamType::kInt:
      return edit_number(spec, std::get<std::int64_t>(value), step);
    case ParamType::kFloat:
      return edit_number(spec, std::get<double>(value), step);
    case ParamType::kVec3:
      if (const auto* point = std::get_if<glm::dvec3>(&value)) return edit_vector(spec, *point, step);
      return edit_vector(spec, std::get<vec3>(value), step);
    case ParamType::kColor:
      return edit_color(spec, std::get<vec3>(value));
    case ParamType::kChoice:
      return edit_choice(std::get<std::string>(value), spec.choices);
    case ParamType::kText:
      break;
  }
  return edit_text(std::get<std::string>(value));
}

void draw_param_row(Params& params, Param param, double step) {
  const ParamSpec& spec = *param;
  const std::string help = formatted("{}\n--set {}={}", spec.help, spec.key, to_text(params.value(param)));
  ImGui::PushID(spec.key.c_str());
  form_label(spec.label, help);
  const Edited edited = edit_value(spec, params.value(param), step);
  tooltip(help);
  try {
    if (edited) params.set_value(param, *edited);
  } catch (const UsageError&) {
    ImGui::SetTooltip("It takes %s.", accepted(spec).c_str());
  }
  ImGui::TableNextColumn();
  if (params.is_set(param) && reset_button()) params.reset(param);
  ImGui::PopID();
}

void draw_params(Params& params, std::span<const Param> list) {
  if (const Form form(list.front()->key.c_str()); form) {
    for (const Param param : list) draw_param_row(params, param);
  }
}

}  // namespace lucida::viewer
