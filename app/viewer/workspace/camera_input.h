// Mouse and keys to camera moves.
#pragma once

#include "app/viewer/workspace/camera_control.h"

namespace lucida::viewer {

class CameraInput {
 public:
  /// Call in the ImGui window that covers the picture. Returns true while a move is under way.
  bool steer(Session& session, CameraControl& control, bool has_mouse);

 private:
  vec3 held_direction();

  /// A click that selects must not nudge the view, so travel is held back until it is surely a drag.
  vec2 travel_{0};
  bool dragging_ = false;
  /// The keys that are down were part of a shortcut, such as the S of Ctrl+S.
  bool in_shortcut_ = false;
};

}  // namespace lucida::viewer
