// Walks the session's camera through the scene, a step behind the renderer's answers about floors and walls.
#pragma once

#include "app/viewer/editor/ray_queries.h"
#include "app/viewer/session/session.h"
#include "app/viewer/session/walking.h"

namespace lucida::viewer {

class WalkMode {
 public:
  /// Puts the camera at eye height above what is under it, looking level.
  explicit WalkMode(Session& session);

  /// Call once a frame, which took `seconds`. `stride` is to the right, up and forwards, in seconds of
  /// walking; up changes the eye's height. Returns true while the camera is still moving.
  bool advance(vec3 stride, float seconds);
  /// In metres; nothing until the floor has been found.
  std::optional<double> eye_height() const;

 private:
  void stand(bool level);
  void step();
  bool carry_camera(float seconds);

  Session& session_;
  edit::RayQueries queries_;
  std::optional<Walker> walker_;
  /// Where this left the eye. If it is elsewhere, undo or a saved view has taken it there.
  vec3 eye_{0};
  /// Not yet walked, in eye heights.
  vec3 owed_{0};
};

}  // namespace lucida::viewer
