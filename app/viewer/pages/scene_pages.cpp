#include "app/viewer/pages/scene_pages.h"

#include <algorithm>
#include <array>

#include "app/viewer/session/lighting_presets.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida {
namespace {

void draw_presets(Params& params) {
  ButtonRow row(3, em(2.2F));
  for (const LightingPreset& preset : lighting_presets()) {
    if (row.button(preset.name.c_str(), preset.in_use(params), preset.help)) preset.apply(params);
  }
}

}  // namespace

void draw_scene_summary(const Session& session) {
  const Scene& scene = session.scene();
  std::string source = session.document().source;
  std::size_t warnings = 0;
  bool first = true;
  scene.models.for_each([&](Id<Model> /*id*/, const Model& model) {
    if (std::exchange(first, false)) source = model.source;
    warnings += model.warnings.size();
  });
  const std::string others =
      scene.models.size() > 1 ? " and " + counted(scene.models.size() - 1, "more model") : "";
  one_line(std::filesystem::path(source).filename().string() + others);
  tooltip(source);
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  one_line(session.loaded()
               ? counted(session.triangles(), "triangle") + ", " + counted(scene.materials.size(), "material")
               : "Not loaded");
  ImGui::PopStyleColor();
  if (warnings == 0) return;
  ImGui::PushStyleColor(ImGuiCol_Text, kAccentColor);
  const bool open = ImGui::TreeNodeEx("warnings", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%s",
                                      counted(warnings, "warning").c_str());
  ImGui::PopStyleColor();
  if (!open) return;
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, em(10)});
  ImGui::BeginChild("warning list", {0, 0}, ImGuiChildFlags_AutoResizeY);
  scene.models.for_each([](Id<Model> /*id*/, const Model& model) {
    for (const std::string& warning : model.warnings) paragraph(warning);
  });
  ImGui::EndChild();
}

void draw_light_page(Session& session, Editor& editor, FileActions& files) {
  Params& params = session.params();
  draw_presets(params);
  if (section("Environment")) {
    const std::vector<Param> rows = params_of<Settings::Env>();
    draw_params(params, std::span(rows).first(params[&Settings::Env::source] == "sky" ? 5 : 3));
    if (ImGui::Button("Use an HDR picture...", {-FLT_MIN, 0})) files.browse_for_environment();
    tooltip("An equirectangular .hdr or .exr file. Dropping one on the window does the same.");
  }
  if (section("Add a light")) editor.draw_add_light();
  if (section("Ground")) editor.draw_ground();
  if (section("Fog", false)) draw_params(params, params_of<Settings::Fog>());
}

void draw_objects_page(Editor& editor) {
  editor.draw_outliner(std::max(0.36F * ImGui::GetWindowHeight(), em(7)));
  // It scrolls by itself, so that the outliner stays in sight.
  if (ImGui::BeginChild("inspector")) editor.draw_inspector();
  ImGui::EndChild();
}

void draw_camera_page(Session& session, Editor& editor) {
  Params& params = session.params();
  editor.draw_camera();
  if (section("View")) {
    draw_params(params, {&Settings::Camera::fov, &Settings::Camera::orthographic, &Settings::Camera::shutter,
                         &Settings::Camera::eye, &Settings::Camera::target, &Settings::Camera::up});
  }
}

void draw_picture_page(Params& params) {
  const std::vector<Param> look = {&Settings::View::exposure,     &Settings::View::auto_exposure,
                                   &Settings::View::temperature,  &Settings::View::tint,
                                   &Settings::View::tone_map,     &Settings::View::pass,
                                   &Settings::Render::transparent};
  const std::vector<Param> quality = {&Settings::Render::denoise, &Settings::Render::spp,
                                      &Settings::Render::seconds, &Settings::Render::noise_threshold,
                                      &Settings::Render::max_bounces};
  if (section("Look")) draw_params(params, look);
  if (section("Quality")) draw_params(params, quality);
  if (!section("Advanced", false)) return;
  std::vector<Param> rest = params_of<Settings::Render, Settings::View>();
  std::erase_if(rest, [&](Param param) {
    return std::ranges::count(look, param) + std::ranges::count(quality, param) > 0;
  });
  draw_params(params, rest);
}

}  // namespace lucida
