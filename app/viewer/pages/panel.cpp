#include "app/viewer/pages/panel.h"

#include <algorithm>
#include <array>

#include "app/viewer/pages/light_page.h"
#include "app/viewer/pages/scene_pages.h"
#include "app/viewer/pages/settings_page.h"
#include "app/viewer/widgets/widgets.h"
#include "app/viewer/workbench/picture_controls.h"

namespace lucida::viewer {
namespace {

using Tab = std::pair<const char*, Page>;

constexpr std::array<Tab, 6> kSceneTabs = {{{"Light", Page::kLight},
                                            {"Objects", Page::kObjects},
                                            {"Camera", Page::kCamera},
                                            {"Picture", Page::kPicture},
                                            {"Timings", Page::kTimings},
                                            {"Device", Page::kDevice}}};
constexpr std::array<Tab, 3> kLabTabs = {
    {{"Settings", Page::kSettings}, {"Timings", Page::kTimings}, {"Device", Page::kDevice}}};

std::span<const Tab> tabs_of(const lab::DemoInfo* demo) {
  return demo == nullptr ? std::span<const Tab>(kSceneTabs) : std::span<const Tab>(kLabTabs);
}

}  // namespace

float Panel::width() { return std::round(std::min(em(26), ImGui::GetIO().DisplaySize.x / 2)); }

void Panel::follow_the_user() {
  const std::span<const Tab> tabs = tabs_of(session_.demo());
  const bool opened = std::exchange(generation_, session_.generation()) != session_.generation();
  if (opened || std::ranges::count(tabs, page_, &Tab::second) == 0) page_ = tabs.front().second;
  if (editor_.take_attention() && session_.demo() == nullptr) page_ = Page::kObjects;
  if (camera_.take_attention()) page_ = Page::kCamera;
}

bool Panel::draw_lab_header() {
  std::vector<std::string> titles;
  for (const lab::DemoInfo* demo : lab::demo_choices()) titles.push_back(demo_title(demo));
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (const auto picked = choose("##demo", demo_title(session_.demo()), titles))
    session_.set_demo(lab::demo_choices()[*picked]);
  ImGui::SetNextItemWidth(-FLT_MIN);
  device_.draw_picker(session_);
  if (!has_variants(session_.demo())) return false;
  const bool pressed =
      ImGui::Button(has_picture(session_.demo()) ? "Time the variants" : "Time again", {-FLT_MIN, 0});
  tooltip("Checks each variant's answer, then times it on this device.");
  return pressed;
}

void Panel::draw_tabs() {
  const std::span<const Tab> tabs = tabs_of(session_.demo());
  float spare = ImGui::GetContentRegionAvail().x;
  for (const Tab& tab : tabs) spare -= ImGui::CalcTextSize(tab.first).x;
  ImGui::PushStyleColor(ImGuiCol_Button, 0);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  for (const auto& [name, page] : tabs) {
    const float width = ImGui::CalcTextSize(name).x + spare / static_cast<float>(tabs.size());
    if (page != tabs.front().second) ImGui::SameLine(0, 0);
    ImGui::PushStyleColor(ImGuiCol_Text,
                          ImGui::GetColorU32(page == page_ ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    if (ImGui::Button(name, {width, 0})) page_ = page;
    ImGui::PopStyleColor();
    const ImVec2 end = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled(
        {end.x - width, end.y}, {end.x, end.y + em(0.13F)},
        ImGui::GetColorU32(page == page_ ? ImGuiCol_CheckMark : ImGuiCol_Separator));
  }
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::Spacing();
}

bool Panel::draw(const Region& where, const EngineStatus& status, const Screen& screen,
                 const Responsiveness& responsiveness) {
  ImGui::SetNextWindowPos(where.min);
  ImGui::SetNextWindowSize(where.size());
  ImGui::Begin(
      "panel", nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  bool bench = false;
  if (session_.demo() == nullptr) {
    draw_scene_summary(session_);
    editor_.draw_variants();
  } else {
    bench = draw_lab_header();
  }
  follow_the_user();
  draw_tabs();
  // Each page keeps its own scroll position.
  ImGui::BeginChild(ImGui::GetID(static_cast<int>(page_)));
  switch (page_) {
    case Page::kLight:
      draw_light_page(session_, editor_, files_, thumbnails_);
      break;
    case Page::kObjects:
      draw_objects_page(editor_);
      break;
    case Page::kCamera:
      camera_page_.draw();
      break;
    case Page::kPicture:
      draw_picture_page(session_.params());
      break;
    case Page::kSettings:
      draw_settings_page(session_, status, !screen.frame() || screen.frame()->radiance,
                         [this] { draw_picture_controls(session_, kernels_, pane_, files_); });
      break;
    case Page::kTimings:
      timings_.draw(status, screen, responsiveness, kernels_.rows(status));
      break;
    case Page::kDevice:
      device_.draw(session_, screen);
      break;
  }
  ImGui::EndChild();
  ImGui::End();
  return bench;
}

}  // namespace lucida::viewer
