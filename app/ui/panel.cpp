#include "app/ui/panel.h"

#include <algorithm>
#include <array>
#include <format>

#include "app/demos/registry.h"
#include "app/ui/gui.h"
#include "app/ui/shortcuts.h"
#include "app/ui/widgets.h"

namespace lucida {
namespace {

void label(const char* name) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", name);
  ImGui::SameLine(em(4.8F));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void draw_demo_picker(Session& session) {
  std::vector<std::string> titles;
  for (const DemoInfo& demo : demos()) titles.push_back(demo.title);
  if (const auto picked = choose("##demo", session.demo().title, titles)) session.set_demo(demos()[*picked]);
}

std::string progress_text(Session& session, const EngineStatus& status) {
  if (!session.loading().empty()) return "Loading...";
  if (status.activity == Activity::kPreparing) return "Preparing...";
  if (status.activity == Activity::kBenchmarking) return "Timing variants...";
  if (!status.error.empty()) return "Stopped";
  if (!session.demo().create) return std::format("{} variants", status.results.size());
  if (status.divider > 1) return std::format("Preview at 1/{} size", status.divider);
  if (!status.progressive) return "Drawn in " + rounded(status.stats.render_ms) + " ms";
  return std::format("{} / {} samples", with_commas(status.stats.samples),
                     with_commas(session.params().get_int("render.spp")));
}

void draw_progress(Session& session, const EngineStatus& status, const Screen& screen) {
  float share = status.activity == Activity::kIdle ? 1 : 0;
  if (status.activity == Activity::kRendering && status.divider == 1) {
    share =
        static_cast<float>(status.stats.samples) / static_cast<float>(session.params().get_int("render.spp"));
  }
  ImGui::ProgressBar(share, {-FLT_MIN, em(0.25F)}, "");
  text(progress_text(session, status));
  if (!screen.frame()) return;
  const std::string path = std::string("Display: ") + display_path_name(screen.presenter().path());
  ImGui::SameLine();
  ImGui::SetCursorPosX(
      ImGui::GetCursorPosX() +
      std::max(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(path.c_str()).x, 0.0F));
  const bool interop = screen.presenter().path() == DisplayPath::kInterop;
  ImGui::TextColored(interop ? kGoodColor : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled), "%s",
                     path.c_str());
}

void draw_tabs(Page& current) {
  constexpr std::array kTabs = {std::pair{"Settings", Page::kSettings}, std::pair{"Timings", Page::kTimings},
                                std::pair{"Device", Page::kDevice}, std::pair{"Keys", Page::kKeys}};
  const float width = ImGui::GetContentRegionAvail().x / kTabs.size();
  ImGui::PushStyleColor(ImGuiCol_Button, 0);
  for (const auto& [name, page] : kTabs) {
    if (page != Page::kSettings) ImGui::SameLine(0, 0);
    if (ImGui::Button(name, {width, 0})) current = page;
    const ImVec2 end = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled(
        {end.x - width, end.y}, {end.x, end.y + em(0.13F)},
        ImGui::GetColorU32(page == current ? ImGuiCol_CheckMark : ImGuiCol_Separator));
  }
  ImGui::PopStyleColor();
  ImGui::Spacing();
}

}  // namespace

float Panel::width() const {
  return visible_ ? std::round(std::min(em(25), ImGui::GetIO().DisplaySize.x / 2)) : 0;
}

void Panel::show_open_box() {
  visible_ = true;
  page_ = Page::kSettings;
  settings_.focus_open_box();
}

bool Panel::draw_header(Session& session, const EngineStatus& status, const Screen& screen) {
  label("Demo");
  draw_demo_picker(session);
  label("Device");
  device_.draw_picker(session);
  ImGui::Spacing();
  draw_progress(session, status, screen);
  if (!session.demo().bench) return false;
  const bool pressed =
      ImGui::Button(session.demo().create ? "Time the variants" : "Time again", {-FLT_MIN, 0});
  tooltip("Checks each variant's answer, then times it on this device.");
  return pressed;
}

bool Panel::draw(Session& session, const EngineStatus& status, const Screen& screen,
                 const Responsiveness& responsiveness) {
  if (!visible_) return false;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width(), ImGui::GetIO().DisplaySize.y});
  ImGui::Begin(
      "panel", nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  const bool bench = draw_header(session, status, screen);
  draw_tabs(page_);
  // Each page keeps its own scroll position.
  ImGui::BeginChild(ImGui::GetID(static_cast<int>(page_)));
  switch (page_) {
    case Page::kSettings:
      settings_.draw(session, status, !screen.frame() || screen.frame()->radiance);
      break;
    case Page::kTimings:
      timings_.draw(status, screen, responsiveness);
      break;
    case Page::kDevice:
      device_.draw(session, screen);
      break;
    case Page::kKeys:
      draw_shortcuts();
      break;
  }
  ImGui::EndChild();
  ImGui::End();
  return bench;
}

}  // namespace lucida
