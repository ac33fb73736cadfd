#include "app/viewer/workspace/viewer.h"

#include <iostream>
#include <thread>

#include "app/viewer/workspace/report.h"
#include "app/viewer/workspace/workspace.h"
#include "kernels/core/error.h"
#include "kernels/exec/device_fallback.h"

namespace lucida::viewer {
namespace {

/// The window's loop: input, panels, an edit to the engine, the newest frame to the screen.
class Viewer {
 public:
  Viewer(const ViewerOptions& options, const Device& device)
      : window_(options.size),
        gui_(window_),
        session_(options.document, options.project, device.id(), Window::wake, options.command_line),
        workspace_(window_, gui_, session_, screen_) {
    session_.warnings() = options.warnings;
    if (!options.kernel.empty()) workspace_.kernels().open(options.kernel);
    if (const auto warning = fallback_warning(options.device, device))
      session_.warnings().push_back(*warning);
  }

  void run() {
    while (!workspace_.closed()) {
      wait_for_a_reason();
      // A question about closing cannot be answered in a minimised window.
      if (window_.minimised() && window_.close_requested()) window_.restore();
      if (!window_.minimised() || window_.close_requested()) frame();
    }
    // The renderer may be in the middle of a long variant, and the user need not watch it end.
    window_.hide();
  }

  std::string report() { return closing_report(session_, screen_, responsiveness_, workspace_.kernels()); }

 private:
  void wait_for_a_reason();
  void frame();
  void send_changes();

  Window window_;
  Gui gui_;
  Session session_;
  Screen screen_;
  Workspace workspace_;
  Responsiveness responsiveness_;

  Stopwatch clock_;
  double frame_start_ms_ = 0;
  u64 shown_edit_ = 0;
  bool busy_ = true;
  bool rendering_ = false;
};

void Viewer::wait_for_a_reason() {
  // Where a swap does not wait for the monitor, twice its rate is plenty; where it does, this never sleeps.
  const double next_ms = frame_start_ms_ + 500 / window_.refresh_hz();
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(next_ms - clock_.ms()));
  // An edit that came before the last one's picture would only wait, and that picture a whole frame more.
  session_.engine().await_preview(frame_start_ms_ + 1000 / window_.refresh_hz() - clock_.ms());
  // ImGui takes a few frames to settle after input, and a moment more to show a tooltip.
  const double quiet_ms = window_.ms_since_input();
  const bool lively =
      (workspace_.animating() || quiet_ms < 150 || gui_.has_queued_input()) && !window_.minimised();
  window_.wait_events(lively ? 0 : busy_ || quiet_ms < 1500 ? 0.03 : 1);
  if (lively && rendering_) responsiveness_.drew_under_load(clock_.ms() - frame_start_ms_);
  frame_start_ms_ = clock_.ms();
}

void Viewer::send_changes() {
  if (const std::optional<Edit> edit = session_.update(workspace_.picture_size(), workspace_.unfinished());
      edit && has_picture(session_.demo()))
    responsiveness_.edited(*edit, frame_start_ms_);
  if (session_.last_edit() == 0 && session_.first_load_failed()) throw Error(session_.problem());
  window_.set_vsync(session_.params()[&lab::WindowSettings::vsync]);
}

void Viewer::frame() {
  gui_.begin_frame();
  const EngineStatus status = session_.engine().status();
  workspace_.draw(status, responsiveness_);
  send_changes();
  window_.set_title(workspace_.title(status));

  const bool current = status.demo == session_.demo();
  screen_.update(current ? session_.engine().take_frame() : nullptr, session_.params(), session_.last_edit());
  workspace_.draw_outline();
  window_.clear({kBackdropColor.x, kBackdropColor.y, kBackdropColor.z});
  screen_.draw(workspace_.room(), window_.framebuffer_size());
  gui_.draw();
  workspace_.end_frame();
  window_.swap();

  const double now_ms = clock_.ms();
  if (const auto& shown = screen_.frame()) {
    responsiveness_.swapped(shown->edit, screen_.display_edit(), shown->divider, now_ms);
    if (std::exchange(shown_edit_, shown->edit) != shown->edit && shown->pose_ms)
      responsiveness_.posed(*shown->pose_ms);
  }
  workspace_.timings().record(now_ms / 1000, now_ms - frame_start_ms_, status);
  rendering_ = status.activity == Activity::kRendering;
  busy_ = status.edit != session_.last_edit() || status.activity == Activity::kPreparing ||
          status.activity == Activity::kFinishing || workspace_.busy() || session_.busy() || gui_.busy();
}

}  // namespace

void run_viewer(const ViewerOptions& options) {
  Viewer viewer(options, Device::open(options.device));
  viewer.run();
  if (options.json) std::cout << viewer.report() << '\n' << std::flush;
}

}  // namespace lucida::viewer
