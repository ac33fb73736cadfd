// All that ImGui draws in the window, and the commands that its menus and keys run.
#pragma once

#include <deque>

#include "app/viewer/display/window.h"
#include "app/viewer/files/export_dialog.h"
#include "app/viewer/files/screenshots.h"
#include "app/viewer/pages/panel.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/workspace/commands.h"
#include "app/viewer/workspace/dark_room.h"
#include "app/viewer/workspace/notices.h"

namespace lucida::viewer {

class Workspace {
 public:
  Workspace(Window& window, Gui& gui, Session& session, const Screen& screen);

  /// Takes the window's keys, drops and close button, and draws. Call inside an ImGui frame.
  void draw(const EngineStatus& status, const Responsiveness& responsiveness);
  /// Call after draw(), once the screen has the frame that it will show, so that the two are in step.
  void draw_outline();
  /// Call once the frame is in the window's buffer and the session is updated.
  void end_frame();

  /// Where the picture goes.
  const PixelRect& room() const { return room_; }
  /// That of room(), or the largest in it that has the shape of the export.
  ivec2 picture_size() const;
  /// A gesture is under way, which is to be one step in the history.
  bool unfinished() const;
  /// It needs frames as fast as they come.
  bool animating() const {
    return moving_ || saving_ || !keys_.empty() || editor_.animating() || camera_.preview_share() ||
           kernels_.animating();
  }
  /// It is waiting for work in the background.
  bool busy() const {
    return editor_.unfinished() || files_.busy() || export_.running() || screenshots_.busy() ||
           dark_room_.busy() || kernels_.busy();
  }
  bool closed() const { return files_.closed(); }
  /// For the window. It tells someone who is in another editor how their kernel did.
  std::string title(const EngineStatus& status);
  KernelLab& kernels() { return kernels_; }
  TimingsPage& timings() { return panel_.timings(); }

 private:
  std::vector<Command> commands();
  void add_file_commands(std::vector<Command>& list);
  void add_edit_commands(std::vector<Command>& list);
  void add_view_commands(std::vector<Command>& list);
  void add_demo_commands(std::vector<Command>& list);
  void take_input();
  void draw_dialogs(const std::vector<Command>& list);
  bool in_dialog() const { return files_.dialog_width() > 0 || export_.shown() || shortcuts_shown_; }
  bool editing() const { return panels_shown_ && !export_.shown(); }
  void close();
  void save();
  void open_kernel(const std::string& path);
  void time_variants();

  Window& window_;
  Gui& gui_;
  Session& session_;
  const Screen& screen_;
  Notices notices_;
  Editor editor_;
  CameraControl camera_;
  KernelLab kernels_;
  KernelPane kernel_pane_;
  FileActions files_;
  ExportDialog export_;
  Panel panel_;
  MainArea main_area_;
  Screenshots screenshots_;
  DarkRoom dark_room_;

  /// Pressed, and yet to be acted on.
  std::deque<std::string> keys_;
  PixelRect room_;
  bool panels_shown_ = true;
  bool shortcuts_shown_ = false;
  bool moving_ = false;
  Stopwatch since_moving_;
  bool saving_ = false;
  bool capture_picture_ = false;
  bool capture_window_ = false;
};

}  // namespace lucida::viewer
