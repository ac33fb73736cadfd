// The line at the window's foot: what the renderer is doing, how far it has come, and on what.
#pragma once

#include "app/viewer/session/session.h"
#include "app/viewer/workspace/screen.h"

namespace lucida::viewer {

/// In the pointer's units.
float status_bar_height();
void draw_status_bar(const Session& session, const EngineStatus& status, const Screen& screen);

}  // namespace lucida::viewer
