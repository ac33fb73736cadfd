// The list of mouse and keyboard controls.
#pragma once

namespace lucida {

void draw_shortcuts();

}  // namespace lucida
