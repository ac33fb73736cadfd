// The panel's page for a lab demo: its explanation, its parameters and its diagram.
#pragma once

#include "app/viewer/session/session.h"

namespace lucida::viewer {

/// `radiance` is whether the picture is one that exposure and tone mapping apply to.
void draw_settings_page(Session& session, const EngineStatus& status, bool radiance,
                        const std::function<void()>& draw_picture_controls);

}  // namespace lucida::viewer
