// What the user can ask for by menu or key. One list gives the menus, the keys and the page of shortcuts.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lucida {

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

/// Runs the first enabled command that has this key.
void run_key(const std::vector<Command>& commands, const std::string& key);
/// Draws the bar at the window's top. Commands of the menu "" are buttons at its right.
void draw_menu_bar(const std::vector<Command>& commands);
/// The mouse's controls and every command that has a key.
void draw_shortcuts(const std::vector<Command>& commands);

}  // namespace lucida
