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
  const Scene* scene = session.scene().get();
  one_line(std::filesystem::path(session.document().source).filename().string());
  tooltip(session.document().source);
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  one_line(scene == nullptr ? "Not loaded"
                            : counted(session.triangles(), "triangle") + ", " +
                                  counted(scene->materials.size(), "material"));
  ImGui::PopStyleColor();
  if (scene == nullptr || scene->warnings.empty()) return;
  ImGui::PushStyleColor(ImGuiCol_Text, kAccentColor);
  const bool open = ImGui::TreeNodeEx("warnings", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%s",
                                      counted(scene->warnings.size(), "warning").c_str());
  ImGui::PopStyleColor();
  if (!open) return;
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, em(10)});
  ImGui::BeginChild("warning list", {0, 0}, ImGuiChildFlags_AutoResizeY);
  for (const std::string& warning : scene->warnings) paragraph(warning);
  ImGui::EndChild();
}

void draw_light_page(Session& session, Editor& editor, FileActions& files) {
  Params& params = session.params();
  draw_presets(params);
  if (section("Environment")) {
    constexpr std::array kKeys = {"env.source", "env.strength", "env.rotation", "env.sun_elevation",
                                  "env.sun_azimuth"};
    draw_params(params, std::span(kKeys).first(params.get_text("env.source") == "sky" ? 5 : 3));
    if (ImGui::Button("Use an HDR picture...", {-FLT_MIN, 0})) files.browse_for_environment();
    tooltip("An equirectangular .hdr or .exr file. Dropping one on the window does the same.");
  }
  if (section("Add a light")) editor.draw_add_light();
  if (section("Ground")) editor.draw_ground();
  if (section("Fog", false)) draw_params(params, {"fog.density", "fog.albedo", "fog.anisotropy"});
}

void draw_objects_page(Editor& editor) {
  editor.draw_outliner(std::max(0.22F * ImGui::GetWindowHeight(), em(6)));
  editor.draw_selection();
}

void draw_camera_page(Session& session, Editor& editor) {
  Params& params = session.params();
  editor.draw_camera();
  if (section("View")) {
    draw_params(params, {"camera.fov", "camera.orthographic", "camera.shutter", "camera.eye", "camera.target",
                         "camera.up"});
  }
}

void draw_picture_page(Params& params) {
  constexpr std::array kLook = {"view.exposure", "view.auto_exposure", "view.temperature",  "view.tint",
                                "view.tone_map", "view.pass",          "render.transparent"};
  constexpr std::array kQuality = {"render.denoise", "render.spp", "render.seconds", "render.noise_threshold",
                                   "render.max_bounces"};
  if (section("Look")) draw_params(params, kLook);
  if (section("Quality")) draw_params(params, kQuality);
  if (!section("Advanced", false)) return;
  std::vector<const char*> rest;
  for (const ParamSpec& spec : params.specs()) {
    const bool ours = spec.key.starts_with("render.") || spec.key.starts_with("view.");
    if (ours && std::ranges::count(kLook, spec.key) + std::ranges::count(kQuality, spec.key) == 0)
      rest.push_back(spec.key.c_str());
  }
  draw_params(params, rest);
}

}  // namespace lucida
