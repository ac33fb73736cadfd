// Notices that the camera has come to rest somewhere dark inside the scene. Then the exposure adapts, or if
// there is no light at all, a card offers one.
#pragma once

#include <future>

#include "app/viewer/editor/editor.h"
#include "app/viewer/workspace/notices.h"

namespace lucida::viewer {

class DarkRoom {
 public:
  /// Call once a frame. `editor` is null while the panels are hidden.
  void update(Session& session, const Screen& screen, Editor* editor, Notices& notices, const Region& area);
  /// A picture is yet to be metered.
  bool busy() const { return due_ || reading_.valid(); }

 private:
  void take_reading(Params& params, Notices& notices);

  /// Of the frame on the screen, and how long that has been the newest.
  u64 edit_ = 0;
  Stopwatch at_rest_;
  bool due_ = false;
  /// The stops that auto exposure would add: infinite for a black picture, and 0 for a clear one.
  std::future<float> reading_;
  u64 read_edit_ = 0;
  int generation_ = 0;
  bool adapted_ = false;
  bool unlit_ = false;
  bool dismissed_ = false;
};

}  // namespace lucida::viewer
