#include "app/ui/edit/rows.h"

#include <format>

#include "kernels/core/color.h"

namespace lucida::edit {
namespace {

using Edited = std::optional<ParamValue>;

constexpr const char* kId = "##value";
/// Without NoRoundToFormat, a typed value would be cut to the digits that are shown.
constexpr ImGuiSliderFlags kExact = ImGuiSliderFlags_NoRoundToFormat;

Edited edit_number(const ParamSpec& spec, double value, double step) {
  if (step == 0) step = value == 0 ? 0.01 : 0.01 * std::abs(value);
  const bool changed =
      spec.max - spec.min <= 2000
          ? ImGui::SliderScalar(kId, ImGuiDataType_Double, &value, &spec.min, &spec.max, "%.4g", kExact)
          : ImGui::DragScalar(kId, ImGuiDataType_Double, &value, static_cast<float>(step), nullptr, nullptr,
                              "%.4g", kExact);
  return changed ? Edited(value) : std::nullopt;
}

Edited edit_vector(vec3 value, double step) {
  const float speed = step > 0 ? static_cast<float>(step) : 0.005F * std::max(length(value), 0.2F);
  return ImGui::DragFloat3(kId, &value.x, speed, 0, 0, "%.3g", kExact) ? Edited(value) : std::nullopt;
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
  tooltip(spec.help);
  if (!ImGui::BeginPopup("picker")) return std::nullopt;
  Edited edited;
  ImGui::PushItemWidth(em(14));
  if (ImGui::ColorPicker3(kId, &shown.x,
                          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                              ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions)) {
    edited = each(shown, srgb_to_linear);
  }
  ImGui::PushID("linear");
  if (Edited typed = edit_vector(linear, 0.004)) edited = std::move(typed);
  tooltip("Linear red, green and blue");
  ImGui::PopID();
  ImGui::PopItemWidth();
  ImGui::EndPopup();
  return edited;
}

Edited edit_value(const ParamSpec& spec, const ParamValue& value, double step) {
  if (const auto* number = std::get_if<double>(&value)) return edit_number(spec, *number, step);
  if (const auto* vector = std::get_if<vec3>(&value)) {
    return spec.type == ParamType::kColor ? edit_color(spec, *vector) : edit_vector(*vector, step);
  }
  if (const auto* name = std::get_if<std::string>(&value)) {
    const std::optional<std::size_t> picked = choose(kId, *name, spec.choices);
    return picked ? Edited(spec.choices[*picked]) : std::nullopt;
  }
  bool on = std::get<bool>(value);
  return ImGui::Checkbox(kId, &on) ? Edited(on) : std::nullopt;
}

Edited value_cells(const ParamSpec& spec, const ParamValue& value, double step, std::string_view help) {
  form_label(spec.label, help);
  const Edited edited = edit_value(spec, value, step);
  if (spec.type != ParamType::kColor) tooltip(help);
  ImGui::TableNextColumn();
  return edited ? Edited(clamped(spec, *edited)) : std::nullopt;
}

}  // namespace

Form::Form(const char* id) : visible_(ImGui::BeginTable(id, 3)) {
  if (!visible_) return;
  ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthFixed, em(8.2F));
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("reset", ImGuiTableColumnFlags_WidthFixed, em(1));
}

Form::~Form() {
  if (visible_) ImGui::EndTable();
}

void form_label(std::string_view label, std::string_view help) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  paragraph(label);
  tooltip(help);
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool reset_button() { return ImGui::SmallButton("<"); }

Edited field_row(const ParamSpec& spec, const ParamValue& value, const ParamValue& base, double step) {
  ImGui::PushID(spec.key.c_str());
  Edited edited = value_cells(spec, value, step, spec.help);
  if (value != base && reset_button()) edited = base;
  ImGui::PopID();
  return edited;
}

void param_row(Params& params, const char* key, double step) {
  const ParamSpec& spec = params.spec(key);
  ImGui::PushID(key);
  const std::string help = std::format("{}\n--set {}={}", spec.help, key, to_text(params.value(key)));
  if (const Edited edited = value_cells(spec, params.value(key), step, help)) params.set(key, *edited);
  if (params.is_set(key) && reset_button()) params.reset(key);
  ImGui::PopID();
}

}  // namespace lucida::edit
