#include "app/viewer/workspace/commands.h"

#include <algorithm>

#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {
namespace {

void draw_buttons(const std::vector<Command>& commands) {
  const float width = em(7);
  const auto count = std::ranges::count(commands, "", &Command::menu);
  const float left = ImGui::GetWindowWidth() - static_cast<float>(count) * (width + em(0.15F));
  if (left < ImGui::GetCursorPosX()) return;
  int drawn = 0;
  for (const Command& command : commands) {
    if (!command.menu.empty()) continue;
    ImGui::SetCursorPosX(left + static_cast<float>(drawn++) * (width + em(0.15F)));
    ImGui::BeginDisabled(!command.enabled);
    const char* label = command.label.c_str();
    if (drawn == count ? accent_button(label, {width, 0}) : ImGui::Button(label, {width, 0})) command.run();
    tooltip(command.keys.front());
    ImGui::EndDisabled();
  }
}

void draw_mouse_controls() {
  ImGui::SeparatorText("In the picture");
  const Facts facts("mouse");
  facts.row("Select an object", "Click");
  facts.row("Select one part", "Click again, Alt+click");
  facts.row("Select more or fewer", "Shift+click, Ctrl+click");
  facts.row("Orbit", "Drag");
  facts.row("Pan", "Middle drag, Shift+drag");
  facts.row("Zoom", "Wheel");
  facts.row("Look around", "Right drag");
  facts.row("Fly", "W A S D; Q down, E up");
  facts.row("Fly faster", "Hold Shift");
  facts.row("Open or add a file", "Drop it; Shift adds");
  facts.row("Type into a slider", "Ctrl+click it");
}

void draw_keys(const std::vector<Command>& commands, const char* menu) {
  ImGui::SeparatorText(menu);
  const Facts facts(menu);
  for (const Command& command : commands) {
    if (command.menu != menu || command.keys.empty()) continue;
    facts.row(command.label.substr(0, command.label.find("...")), command.keys.front());
  }
}

}  // namespace

bool run_key(const std::vector<Command>& commands, const std::string& key) {
  const auto found = std::ranges::find_if(commands, [&key](const Command& command) {
    return command.enabled && std::ranges::count(command.keys, key) > 0;
  });
  if (found == commands.end()) return false;
  found->run();
  return true;
}

void draw_menu_bar(const std::vector<Command>& commands) {
  if (!ImGui::BeginMainMenuBar()) return;
  for (const char* menu : {"File", "Edit", "View", "Camera", "Demo", "Help"}) {
    if (!ImGui::BeginMenu(menu)) continue;
    for (const Command& command : commands) {
      if (command.menu == menu) draw_menu_item(command);
    }
    ImGui::EndMenu();
  }
  draw_buttons(commands);
  ImGui::EndMainMenuBar();
}

void draw_shortcuts(const std::vector<Command>& commands) {
  heading("Shortcuts");
  if (!ImGui::BeginTable("columns", 3, ImGuiTableFlags_SizingStretchSame)) return;
  ImGui::TableNextColumn();
  draw_mouse_controls();
  draw_keys(commands, "File");
  ImGui::TableNextColumn();
  for (const char* menu : {"Edit", "Demo"}) draw_keys(commands, menu);
  ImGui::TableNextColumn();
  for (const char* menu : {"View", "Camera"}) draw_keys(commands, menu);
  ImGui::EndTable();
}

}  // namespace lucida::viewer
