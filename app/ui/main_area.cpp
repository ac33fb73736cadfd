#include "app/ui/main_area.h"

#include <algorithm>

#include "app/ui/camera_input.h"
#include "app/ui/gui.h"
#include "app/ui/lab/lab_panels.h"
#include "app/ui/widgets.h"

namespace lucida {
namespace {

constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                    ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;
constexpr double kNewsMs = 4000;

void begin_backdrop(const char* name, const Region& area, ImVec2 padding, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.min);
  ImGui::SetNextWindowSize(area.size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::Begin(name, nullptr,
               kFixed | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
  ImGui::PopStyleVar();
}

/// A card at the top (`edge` 0) or the bottom (1) of the area, as tall as its contents.
void begin_card(const char* name, const Region& area, float edge, float width) {
  const float margin = em(0.8F);
  const ImVec2 size = area.size();
  width = std::min(width, size.x - 2 * margin);
  ImGui::SetNextWindowPos({area.min.x + size.x / 2, area.min.y + margin + edge * (size.y - 2 * margin)},
                          ImGuiCond_Always, {0.5F, edge});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, 0.7F * size.y});
  ImGui::SetNextWindowBgAlpha(0.95F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  ImGui::Begin(name, nullptr, kFixed | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
}

}  // namespace

void MainArea::announce(std::string news) {
  news_ = std::move(news);
  news_age_ = {};
}

void MainArea::draw_lesson(Session& session, const EngineStatus& status) {
  const DemoInfo& demo = session.demo();
  heading(demo.title);
  dim_paragraph(demo.explanation);
  draw_lab_panel(demo.name, session.params());
  ImGui::SeparatorText("Variants");
  if (status.demo == &demo) variants_.draw(status);
}

void MainArea::draw_variants_sheet(Session& session, const EngineStatus& status, const Region& area) {
  begin_card("variants", area, 1, em(64));
  const bool running = status.activity == Activity::kBenchmarking;
  if (ImGui::Button(running ? "Stop and close" : "Close")) {
    session.engine().stop_bench();
    variants_of_ = nullptr;
  }
  ImGui::SameLine();
  text("Variants: " + session.demo().title);
  variants_.draw(status);
  ImGui::End();
}

void MainArea::draw_messages(Session& session, const EngineStatus& status, const Region& area) const {
  const std::string loading = session.loading().empty() ? "" : "Loading " + session.loading();
  const std::string news = news_age_.ms() < kNewsMs ? news_ : "";
  float width = 0;
  for (const std::string* message : {&loading, &news, &status.error, &session.problem()}) {
    width = std::max(width, ImGui::CalcTextSize(message->c_str()).x);
  }
  if (width == 0) return;
  begin_card("messages", area, 0, std::min(width + em(2), em(50)));
  if (!loading.empty()) paragraph(loading);
  if (!news.empty()) paragraph(news);
  if (!status.error.empty()) paragraph(status.error, kBadColor);
  if (!session.problem().empty()) {
    paragraph(session.problem(), kBadColor);
    if (ImGui::Button("Dismiss") || ImGui::IsKeyPressed(ImGuiKey_Escape)) session.report("");
  }
  ImGui::End();
}

bool MainArea::draw(Session& session, const EngineStatus& status, const Region& area, const Region& picture) {
  const DemoInfo& demo = session.demo();
  bool moving = false;
  if (!demo.create) {
    begin_backdrop(demo.name.c_str(), area, {em(1.6F), em(1.2F)}, 0);
    draw_lesson(session, status);
  } else {
    begin_backdrop("picture", area, {0, 0},
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (demo.uses_scene) {
      moving = session.scene() != nullptr && steer_camera(session);
    } else {
      edit_lab_picture(demo.name, session.params(), picture.min, picture.max);
    }
  }
  ImGui::End();
  if (demo.create && variants_of_ == &demo && status.demo == &demo)
    draw_variants_sheet(session, status, area);
  draw_messages(session, status, area);
  return moving;
}

}  // namespace lucida
