// Mouse and keys to camera moves.
#pragma once

#include "app/engine/session.h"

namespace lucida {

/// Call in the ImGui window that covers the picture. Returns true while a move is under way.
bool steer_camera(Session& session);

}  // namespace lucida
