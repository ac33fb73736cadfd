#include "app/ui/settings_page.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <format>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/demos/registry.h"
#include "app/scene/builtin/builtin.h"
#include "app/ui/gui.h"
#include "app/ui/lab/lab_panels.h"
#include "app/ui/param_widgets.h"
#include "app/ui/widgets.h"

namespace lucida {
namespace {

struct Group {
  std::string name;
  std::vector<const ParamSpec*> specs;
};

/// Without the spaces and quotes that come along when a path is pasted.
std::string bare_path(std::string_view typed) {
  constexpr std::string_view kWrapping = " \t\r\n\"'";
  typed.remove_prefix(std::min(typed.find_first_not_of(kWrapping), typed.size()));
  return std::string(typed.substr(0, typed.find_last_not_of(kWrapping) + 1));
}

/// False for a parameter that has nothing to choose from in this scene.
bool applies_to(const ParamSpec& spec, const Scene* scene) {
  if (!spec.key.starts_with("scene.")) return true;
  if (scene == nullptr) return false;
  if (spec.key == "scene.camera") return !scene->cameras.empty();
  if (spec.key == "scene.variant") return !scene->variants.empty();
  if (spec.key == "scene.animation" || spec.key == "scene.time") return !scene->animations.empty();
  return true;
}

std::vector<Group> groups_of(Session& session, bool progressive, bool radiance) {
  std::vector<Group> groups;
  const auto add = [&groups](const ParamSpec& spec) {
    const std::string name = spec.key.substr(0, spec.key.find('.'));
    auto group = std::ranges::find(groups, name, &Group::name);
    if (group == groups.end()) group = groups.insert(group, {name, {}});
    group->specs.push_back(&spec);
  };
  const DemoInfo& demo = session.demo();
  for (const ParamSpec& spec : demo.params) {
    if (applies_to(spec, session.scene())) add(spec);
  }
  for (const ParamSpec& spec : common_params()) {
    if (demo.create
            ? (radiance && spec.key.starts_with("view.")) || (progressive && spec.key.starts_with("render."))
            : spec.key.starts_with("bench.")) {
      add(spec);
    }
  }
  // Exposure is the setting most often wanted, and a long list would bury it.
  if (demo.uses_scene)
    std::ranges::stable_partition(
        groups, [](const Group& group) { return group.name == "scene" || group.name == "view"; });
  return groups;
}

std::string title_of(const Group& group, const DemoInfo& demo) {
  if (group.name == demo.name) return "Parameters";
  if (group.name == "env") return "Environment";
  if (group.name == "bench") return "Timing";
  std::string title = group.name;
  title[0] = static_cast<char>(std::toupper(title[0]));
  return title;
}

void draw_scene_summary(const Session& session) {
  const Scene* scene = session.scene();
  if (scene == nullptr) return;
  dim_paragraph(std::format(
      "{}: {} triangles, {} material{}", std::filesystem::path(scene->source).filename().string(),
      with_commas(session.triangles()), scene->materials.size(), scene->materials.size() == 1 ? "" : "s"));
  if (scene->warnings.empty()) return;
  ImGui::PushStyleColor(ImGuiCol_Text, kAccentColor);
  const bool open = ImGui::TreeNodeEx("warnings", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%zu warning%s",
                                      scene->warnings.size(), scene->warnings.size() == 1 ? "" : "s");
  ImGui::PopStyleColor();
  if (!open) return;
  for (const std::string& warning : scene->warnings) paragraph(warning);
}

}  // namespace

void SettingsPage::draw_open_box(Session& session) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float button_width = ImGui::CalcTextSize("Open").x + 2 * style.FramePadding.x;
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - style.ItemSpacing.x - button_width);
  if (std::exchange(focus_open_box_, false)) ImGui::SetKeyboardFocusHere();
  bool open = ImGui::InputTextWithHint("##path", "Model or .hdr path, or drop a file", &path_,
                                       ImGuiInputTextFlags_EnterReturnsTrue |
                                           ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_ElideLeft);
  ImGui::SameLine(0, 0);
  if (ImGui::BeginCombo("##builtin", nullptr, ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) {
    for (const std::string& name : builtin_scene_names()) {
      if (!ImGui::Selectable(name.c_str())) continue;
      path_ = "builtin:" + name;
      open = true;
    }
    ImGui::EndCombo();
  }
  tooltip("Built-in scenes");
  ImGui::SameLine();
  if ((ImGui::Button("Open") || open) && !bare_path(path_).empty()) session.open(bare_path(path_));
}

void SettingsPage::draw(Session& session, const EngineStatus& status, bool radiance) {
  const DemoInfo& demo = session.demo();
  if (demo.create) dim_paragraph(demo.explanation);
  if (demo.uses_scene) {
    draw_open_box(session);
    draw_scene_summary(session);
  }
  const std::vector<Group> groups = groups_of(session, status.progressive, radiance);
  for (const Group& group : groups) {
    if (ImGui::CollapsingHeader(title_of(group, demo).c_str(), ImGuiTreeNodeFlags_DefaultOpen)) {
      draw_params(session, group.specs);
    }
    if (demo.create && &group == &groups.front()) draw_lab_panel(demo.name, session.params());
  }
}

}  // namespace lucida
