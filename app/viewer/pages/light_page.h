// The page that sets the stage: the look, the environment, the background, lights, the ground and fog.
#pragma once

#include "app/viewer/editor/editor.h"
#include "app/viewer/files/file_actions.h"
#include "app/viewer/widgets/thumbnails.h"

namespace lucida::viewer {

void draw_light_page(Session& session, Editor& editor, FileActions& files, Thumbnails& thumbnails);

}  // namespace lucida::viewer
