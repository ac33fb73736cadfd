// The summary at the top of the path tracer's panel, and its Objects and Picture pages.
#pragma once

#include "app/viewer/editor/editor.h"
#include "app/viewer/session/session.h"

namespace lucida::viewer {

/// The scene's name and size, and its models' warnings.
void draw_scene_summary(const Session& session);

void draw_objects_page(Editor& editor);
void draw_picture_page(Params& params);

}  // namespace lucida::viewer
