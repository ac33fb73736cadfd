#include "app/viewer/workbench/picture_controls.h"

#include "app/lab/live/examples.h"
#include "app/viewer/widgets/param_widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

using lab::live::PictureSettings;
using lab::live::Slider;

ParamSpec spec_of(const Slider& slider) {
  const ParamType type = slider.type == Slider::Type::kBool  ? ParamType::kBool
                         : slider.type == Slider::Type::kInt ? ParamType::kInt
                                                             : ParamType::kFloat;
  return {.key = slider.name,
          .type = type,
          .min = slider.min,
          .max = slider.max,
          .logarithmic = slider.min > 0 && slider.max >= 30 * slider.min};
}

void draw_sliders(Params& params, const std::vector<Slider>& sliders) {
  std::map<std::string, double> values;
  try {
    values = lab::live::parse_sliders(params[&PictureSettings::sliders]);
  } catch (const UsageError& error) {
    dim_paragraph(error.what());
  }
  const std::map<std::string, double> before = values;
  const Form form("sliders");
  if (!form) return;
  for (const Slider& slider : sliders) {
    ImGui::PushID(slider.name.c_str());
    form_label(slider.name, formatted("The constant on line {}.", slider.qualifiers.line));
    const double value = slider_value(slider, values);
    const ParamValue shown = slider.type == Slider::Type::kBool ? ParamValue(value != 0)
                             : slider.type == Slider::Type::kInt
                                 ? ParamValue(static_cast<std::int64_t>(value))
                                 : ParamValue(value);
    if (const std::optional<ParamValue> edited = edit_value(spec_of(slider), shown))
      values[slider.name] = lab::live::parse_sliders("v=" + to_text(*edited)).at("v");
    ImGui::TableNextColumn();
    if (values.contains(slider.name) && reset_button("Back to the file's value")) values.erase(slider.name);
    ImGui::PopID();
  }
  if (values != before) params.set(&PictureSettings::sliders, lab::live::sliders_text(values));
}

void draw_clock(PicturePlayer& player) {
  if (ImGui::Button(player.playing() ? "Pause" : "Play", {em(5), 0})) player.set_playing(!player.playing());
  ImGui::SameLine();
  if (ImGui::Button("Restart")) player.rewind();
  ImGui::SameLine();
  text("Frame " + with_commas(player.frame()));
}

}  // namespace

void draw_picture_controls(Session& session, KernelLab& lab, KernelPane& pane, FileActions& files) {
  const KernelDraft* draft = lab.draft();
  const std::vector<std::string>& examples = lab::live::example_names();
  ButtonRow row(examples.size());
  for (const std::string& name : examples) {
    const bool chosen = draft != nullptr && draft->file() == nullptr && draft->source().path.stem() == name;
    const std::string source = lab::live::example_source(name).text;
    if (row.button(name.c_str(), chosen, source.substr(3, source.find_first_of(":.") - 3)))
      lab.show_example(name);
  }
  if (ImGui::Button("Open a kernel...")) files.browse_for_kernel();
  ImGui::SameLine();
  ImGui::Checkbox("Show the code", &pane.shows_pictures_code);
  const lab::live::Program* program = lab.player().program();
  if (program == nullptr) return;
  if (lab.player().moves()) draw_clock(lab.player());
  if (!program->directives.sliders.empty() && section("Sliders"))
    draw_sliders(session.params(), program->directives.sliders);
}

void drag_on_picture(Params& params, const Region& picture) {
  ImGui::SetCursorScreenPos(picture.min);
  const ImVec2 size(std::max(picture.size().x, 1.0F), std::max(picture.size().y, 1.0F));
  ImGui::InvisibleButton("mouse", size);
  vec3 mouse = params[&PictureSettings::mouse];
  if (ImGui::IsItemActive()) {
    const ImVec2 at = ImGui::GetMousePos();
    const vec2 from_middle(2 * (at.x - picture.min.x) - size.x, size.y - 2 * (at.y - picture.min.y));
    mouse = {from_middle / std::min(size.x, size.y), 1};
    params.reset(&PictureSettings::mouse);
  }
  if (ImGui::IsItemDeactivated()) mouse.z = 0;
  params.set_value(&PictureSettings::mouse, clamped(*Param(&PictureSettings::mouse), mouse),
                   Params::kDefault);
}

}  // namespace lucida::viewer
