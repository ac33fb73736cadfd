// The path tracer's pages, in the order in which a picture is usually made.
#pragma once

#include "app/viewer/editor/editor.h"
#include "app/viewer/files/file_actions.h"

namespace lucida::viewer {

/// The scene's name and size, and its models' warnings.
void draw_scene_summary(const Session& session);

void draw_objects_page(Editor& editor);
void draw_picture_page(Params& params);

}  // namespace lucida::viewer
