// What the viewer shows of a lab demo beyond its parameters and table. Other demos get nothing.
#pragma once

#include <string_view>

#include <imgui.h>

#include "app/base/params.h"

namespace lucida::viewer {

/// Draws the demo's diagram, and light2d's shape editor, in the current window.
void draw_lab_panel(std::string_view demo, Params& params);
/// Lets the mouse edit light2d's shapes. The current window is the one that lies over the picture.
void edit_lab_picture(std::string_view demo, Params& params, ImVec2 picture_min, ImVec2 picture_max);

}  // namespace lucida::viewer
