#include "app/viewer/workspace/main_area.h"

#include "app/viewer/diagrams/lab_panels.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/widgets.h"
#include "app/viewer/workbench/picture_controls.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                    ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void begin_backdrop(const char* name, const Region& area, ImVec2 padding, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.min);
  ImGui::SetNextWindowSize(area.size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::Begin(name, nullptr,
               kFixed | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
  ImGui::PopStyleVar();
}

/// A line at the picture's foot on what the keys do, while that is not what they usually do.
void draw_camera_hint(CameraControl& control, const Region& area) {
  const WalkMode* walk = control.walk();
  if (walk == nullptr && !control.preview_share()) return;
  const std::string line =
      walk == nullptr ? "Previewing the move. Click or press a key to stop."
                      : formatted("Walk: W A S D.  Look: drag.  Eye height {} m: Q E.  Stop: Escape.",
                                  plain_number(walk->eye_height().value_or(kEyeHeight), 3));
  const float widest = area.size().x - em(2.2F);
  const ImVec2 size = ImGui::CalcTextSize(line.c_str(), nullptr, false, widest);
  const ImVec2 corner(std::round(area.min.x + em(1.1F)), std::round(area.max.y - em(1) - size.y));
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  canvas->AddRectFilled({corner.x - em(0.5F), corner.y - em(0.4F)},
                        {corner.x + size.x + em(0.5F), corner.y + size.y + em(0.4F)},
                        ImGui::GetColorU32(ImGuiCol_PopupBg, 0.9F), em(0.45F));
  canvas->AddText(nullptr, 0, corner, ImGui::GetColorU32(ImGuiCol_Text), line.c_str(), nullptr, widest);
}

std::string triple(vec3 v) {
  return formatted("{}   {}   {}", plain_number(v.x, 4), plain_number(v.y, 4), plain_number(v.z, 4));
}

}  // namespace

void MainArea::draw_lesson(Session& session, KernelLab& kernels, const EngineStatus& status) {
  const lab::DemoInfo* demo = session.demo();
  heading(demo->title);
  dim_paragraph(demo->explanation);
  const bool editing = kernels.draft() != nullptr;
  if (!editing) draw_lab_panel(demo->name, session.params());
  ImGui::SeparatorText("Variants");
  if (status.demo == demo) variants_.draw(status, kernels.rows(status), !editing);
  if (const std::optional<std::string> variant = variants_.take_copy_request()) kernels.edit_copy(*variant);
}

void MainArea::draw_variants_sheet(Session& session, const EngineStatus& status, const Region& area) {
  begin_card("variants", area, 1, em(64));
  const bool running = status.activity == Activity::kBenchmarking;
  if (ImGui::Button(running ? "Stop and close" : "Close")) {
    session.engine().stop_bench();
    variants_of_.reset();
  }
  ImGui::SameLine();
  text("Variants: " + demo_title(session.demo()));
  variants_.draw(status);
  ImGui::End();
}

void MainArea::draw_probe(Engine& engine, const EngineStatus& status, const Region& picture) const {
  const bool over =
      probing && ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(picture.min, picture.max);
  const ImVec2 mouse = ImGui::GetMousePos();
  // At the pixel's centre, which rounding cannot move into its neighbour.
  const vec2 point = (vec2(mouse.x - picture.min.x, mouse.y - picture.min.y) + 0.5F) /
                     vec2(picture.size().x, picture.size().y);
  engine.probe(over ? std::optional(point) : std::nullopt);
  if (!over || !status.probe || !ImGui::BeginTooltip()) return;
  const auto row = [](const char* label, const std::string& value) {
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(em(6.8F));
    text(value);
  };
  const Probe& probe = *status.probe;
  row("Pixel", formatted("{}, {}", probe.pixel.x, probe.pixel.y));
  row("Linear RGB", triple(vec3(probe.value)));
  if (probe.aovs) {
    row("Albedo", triple(probe.aovs->albedo));
    row("Normal", triple(probe.aovs->normal));
    row("Depth", plain_number(probe.aovs->depth, 5));
    row("Samples", formatted("{:.0f}", probe.aovs->samples));
  }
  ImGui::EndTooltip();
}

bool MainArea::draw(Session& session, Editor* editor, CameraControl& control, KernelLab& kernels,
                    const EngineStatus& status, const Region& area, const Region& picture) {
  const lab::DemoInfo* demo = session.demo();
  bool moving = false;
  if (!has_picture(demo)) {
    begin_backdrop(demo->name.c_str(), area, {em(1.6F), em(1.2F)}, 0);
    draw_lesson(session, kernels, status);
  } else {
    begin_backdrop("picture", area, {0, 0},
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (demo == nullptr) {
      const bool taken = editor != nullptr && editor->draw_overlay(picture);
      moving = camera_.steer(session, control, !taken);
      if (editor != nullptr) draw_camera_hint(control, area);
    } else if (session.kernel_idle(status.device)) {
      ImGui::GetWindowDrawList()->AddRectFilled(area.min, area.max, ImGui::GetColorU32(kBackdropColor));
      ImGui::SetCursorPos({em(1.6F), em(1.2F)});
      dim_paragraph(session.kernel() ? "A picture kernel needs a CUDA GPU to run on."
                                     : "No kernel is running.");
    } else if (session.shows_scene()) {
      moving = camera_.steer(session, control, true);
    } else if (kernels.shows_pictures()) {
      drag_on_picture(session.params(), picture);
    } else {
      edit_lab_picture(demo->name, session.params(), picture.min, picture.max);
    }
    draw_probe(session.engine(), status, picture);
  }
  ImGui::End();
  if (has_picture(demo) && variants_of_ == demo && status.demo == demo)
    draw_variants_sheet(session, status, area);
  return moving;
}

}  // namespace lucida::viewer
