// One list of commands gives the menus, the keys and the page of shortcuts.
#pragma once

#include "app/viewer/widgets/command.h"

namespace lucida::viewer {

/// Runs the first enabled command that has this key; false if there is none.
bool run_key(const std::vector<Command>& commands, const std::string& key);
/// Draws the bar at the window's top. Commands of the menu "" are buttons at its right.
void draw_menu_bar(const std::vector<Command>& commands);
/// The mouse's controls and every command that has a key.
void draw_shortcuts(const std::vector<Command>& commands);

}  // namespace lucida::viewer
