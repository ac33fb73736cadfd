// The Camera page: side views and walking, the saved views, the lens and its focus.
#pragma once

#include "app/viewer/editor/editor.h"
#include "app/viewer/workspace/camera_control.h"

namespace lucida::viewer {

class CameraPage {
 public:
  CameraPage(Session& session, Editor& editor, CameraControl& camera)
      : session_(session), editor_(editor), camera_(camera) {}

  void draw();

 private:
  struct Renaming {
    std::string old_name;
    std::string typed;
    /// The text box takes the keyboard a frame or two late.
    bool focused = false;
  };

  void draw_sides();
  void draw_views();
  void draw_view_row(std::size_t view);
  void draw_name_box(std::size_t view);
  void draw_view_buttons();
  void draw_lens();
  void start_renaming(std::size_t view);

  Session& session_;
  Editor& editor_;
  CameraControl& camera_;
  std::optional<Renaming> renaming_;
  /// What a row asked for. It waits until the list is drawn, since it may change the list.
  std::function<void()> deferred_;
};

}  // namespace lucida::viewer
