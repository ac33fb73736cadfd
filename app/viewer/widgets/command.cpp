#include "app/viewer/widgets/command.h"

#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {
namespace {

/// Their labels may be names of files, and so are not given to ImGui as labels.
void draw_submenu(const Command& command) {
  if (!ImGui::BeginMenu(command.label.c_str(), !command.items.empty())) return;
  for (const Command& item : command.items) {
    ImGui::PushID(static_cast<int>(&item - command.items.data()));
    if (list_item(item.label, item.checked)) item.run();
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

}  // namespace

void draw_menu_item(const Command& command) {
  if (command.starts_group) ImGui::Separator();
  if (!command.run) return draw_submenu(command);
  const char* key = command.keys.empty() ? nullptr : command.keys.front().c_str();
  if (ImGui::MenuItem(command.label.c_str(), key, command.checked, command.enabled)) command.run();
}

}  // namespace lucida::viewer
