// The buttons over the picture's top left corner.
#pragma once

#include <imgui.h>

#include "app/viewer/editor/context.h"
#include "app/viewer/editor/tool.h"

namespace lucida::viewer::edit {

/// Into the current window. Returns whether the pointer is on it.
bool draw_toolbar(EditorContext& context, ToolChoice& tool);

}  // namespace lucida::viewer::edit
