// What the user can ask for by menu or key.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lucida::viewer {

struct Command {
  /// "File".
  std::string menu;
  std::string label;
  /// As Window::take_key_presses() gives them. The first is the one that is shown.
  std::vector<std::string> keys;
  std::function<void()> run;
  bool enabled = true;
  bool checked = false;
  /// A line separates it from the one before.
  bool starts_group = false;
  /// If there are any, it is a submenu.
  std::vector<Command> items;
};

inline Command grouped(Command command) {
  command.starts_group = true;
  return command;
}

/// Into the open menu. Runs it if it is picked.
void draw_menu_item(const Command& command);

}  // namespace lucida::viewer
