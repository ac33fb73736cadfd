// The two faces of the 2D scene editor: a form in the panel, and handles on the picture.
#pragma once

#include <imgui.h>

#include "app/lab/demos/light2d_draft.h"

namespace lucida::viewer::shape_editor {

void draw_editor(lab::light2d::Draft& draft, Params& params);
void edit_on_picture(lab::light2d::Draft& draft, Params& params, ImVec2 picture_min, ImVec2 picture_max);

/// Menu items that add a shape at `position`.
void draw_add_menu(lab::light2d::Draft& draft, Params& params, vec2 position);

}  // namespace lucida::viewer::shape_editor
