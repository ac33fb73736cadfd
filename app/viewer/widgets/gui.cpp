#include "app/viewer/widgets/gui.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include "app/viewer/session/user_folders.h"
#include "app/viewer/widgets/fonts.h"

namespace lucida::viewer {
namespace {

constexpr int kMostZoom = 8;

std::filesystem::path zoom_file() { return config_folder() / "text-zoom"; }

constexpr ImVec4 grey(float level, float alpha = 1) { return {level, level * 1.05F, level * 1.18F, alpha}; }
constexpr ImVec4 accent(float alpha) { return {kAccentColor.x, kAccentColor.y, kAccentColor.z, alpha}; }

void set_colors(ImGuiStyle& style) {
  const auto paint = [&style](ImVec4 color, std::initializer_list<ImGuiCol> slots) {
    for (const ImGuiCol slot : slots) style.Colors[slot] = color;
  };
  paint({0.9F, 0.91F, 0.93F, 1}, {ImGuiCol_Text});
  paint(grey(0.57F), {ImGuiCol_TextDisabled});
  paint(grey(0.11F), {ImGuiCol_WindowBg});
  paint(grey(0.14F), {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg});
  paint(grey(0, 0.25F), {ImGuiCol_ModalWindowDimBg});
  paint(grey(0, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  paint(grey(0.17F), {ImGuiCol_FrameBg, ImGuiCol_TableHeaderBg});
  paint(grey(0.21F), {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Border, ImGuiCol_Separator,
                      ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong, ImGuiCol_TabSelected});
  paint(grey(0.26F), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                      ImGuiCol_FrameBgActive, ImGuiCol_ScrollbarGrab, ImGuiCol_TabHovered});
  paint(grey(0.33F), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(grey(0.8F, 0.035F), {ImGuiCol_TableRowBgAlt});
  paint(kAccentColor,
        {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavCursor, ImGuiCol_TabSelectedOverline});
  paint(accent(0.45F), {ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg});
  paint(accent(0.7F), {ImGuiCol_SliderGrabActive});
}

void set_style(float scale) {
  ImGuiStyle style;
  set_colors(style);
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {8, 6};
  style.CellPadding = {4, 2};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 4;
  style.GrabMinSize = 8;
  style.ScrollbarSize = 11;
  style.SeparatorTextBorderSize = 1;
  style.SeparatorTextPadding = {0, 4};
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;
  ImGui::GetStyle() = style;

  ImPlotStyle& plot = ImPlot::GetStyle();
  plot.Colors[ImPlotCol_FrameBg] = plot.Colors[ImPlotCol_PlotBorder] = plot.Colors[ImPlotCol_LegendBg] =
      plot.Colors[ImPlotCol_LegendBorder] = grey(0, 0);
  plot.Colors[ImPlotCol_PlotBg] = grey(0.8F, 0.04F);
  plot.Colors[ImPlotCol_AxisGrid] = grey(0.8F, 0.12F);
  plot.PlotPadding = {2 * scale, 4 * scale};
  plot.LineWeight = 1.5F * scale;
}

}  // namespace

Gui::Gui(const Window& window) : window_(window) {
  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  load_font();
  std::ifstream(zoom_file()) >> zoom_;
  zoom_ = std::clamp(zoom_, -kMostZoom / 2, kMostZoom);
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

void Gui::zoom(int steps) {
  zoom_ = std::clamp(zoom_ + steps, -kMostZoom / 2, kMostZoom);
  // If it cannot be written, the size lasts until the window closes.
  std::error_code ignored;
  std::filesystem::create_directories(config_folder(), ignored);
  std::ofstream(zoom_file()) << zoom_ << '\n';
}

bool Gui::has_queued_input() const { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

void Gui::begin_frame() {
  finding_font_ = add_wanted_font();
  if (const float scale = window_.ui_scale() * std::pow(1.1F, static_cast<float>(zoom_)); scale != scale_) {
    scale_ = scale;
    set_style(scale);
  }
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Gui::draw() {
  // Last, so that a dialog does not take the Escape that closes one of its lists for an answer.
  if (ImGui::IsKeyPressed(ImGuiKey_Escape, false) && !ImGui::GetIO().WantTextInput)
    ImGui::ClosePopupsExceptModals();
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace lucida::viewer
