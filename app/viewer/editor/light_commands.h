// Adds lights, and places them by where their highlight is wanted.
#pragma once

#include "app/viewer/editor/context.h"

namespace lucida::viewer::edit {

/// One that suits the view, once the renderer has said where there is room. It is then selected. A `strip` is
/// a tall and narrow rectangle.
void add_suggested_light(EditorContext& context, scene::Light::Kind kind, bool strip = false);

/// Moves the selected light, or else a new softbox, so that it is mirrored at this point of the picture, in
/// shares of its size. `then` runs unless there is no surface there.
void place_highlight(EditorContext& context, vec2 point, const std::function<void()>& then);

}  // namespace lucida::viewer::edit
