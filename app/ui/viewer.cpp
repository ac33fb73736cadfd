#include "app/ui/viewer.h"

#include <iostream>
#include <thread>

#include "app/demos/registry.h"
#include "app/demos/view_params.h"
#include "app/scene/builtin/builtin.h"
#include "app/ui/gui.h"
#include "app/ui/main_area.h"
#include "app/ui/panel.h"
#include "app/ui/report.h"
#include "app/ui/screenshots.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

vec2 pixels_per_unit() {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  return {scale.x, scale.y};
}

PixelRect to_pixels(const Region& region) {
  const ivec2 origin(glm::round(vec2(region.min.x, region.min.y) * pixels_per_unit()));
  return {origin, ivec2(glm::round(vec2(region.max.x, region.max.y) * pixels_per_unit())) - origin};
}

Region to_units(const PixelRect& rect) {
  const vec2 min = vec2(rect.origin) / pixels_per_unit();
  const vec2 max = vec2(rect.origin + rect.size) / pixels_per_unit();
  return {{min.x, min.y}, {max.x, max.y}};
}

/// The window's loop: input, panels, an edit to the engine, the newest frame to the screen.
class Viewer {
 public:
  Viewer(const ViewerOptions& options, const DemoInfo& demo, const Device& device)
      : window_(options.size),
        gui_(window_),
        session_(options.params, demo, device.id(), options.scene.empty() ? kDefaultScene : options.scene,
                 Window::wake),
        panel_(window_.gl_renderer()),
        needs_first_scene_(demo.uses_scene) {}

  void run() {
    while (!window_.should_close()) {
      wait_for_a_reason();
      if (!window_.minimised()) frame();
    }
    // The renderer may be in the middle of a long variant, and the user need not watch it end.
    window_.hide();
  }

  std::string report() { return closing_report(session_, screen_, responsiveness_); }

 private:
  void wait_for_a_reason();
  void frame();
  void handle(const KeyPress& key);
  void step_demo(int step);
  void time_variants();
  void send_changes(ivec2 picture_size);
  void save_screenshots();
  /// Runs what may fail without being a reason to close the window.
  void attempt(const std::function<void()>& action);

  Window window_;
  Gui gui_;
  Session session_;
  Screen screen_;
  Panel panel_;
  MainArea main_area_;
  Screenshots screenshots_;
  Responsiveness responsiveness_;

  Stopwatch clock_;
  double frame_start_ms_ = 0;
  u64 last_edit_ = 0;
  bool needs_first_scene_;
  bool moving_ = false;
  bool busy_ = true;
  bool capture_picture_ = false;
  bool capture_window_ = false;
};

void Viewer::wait_for_a_reason() {
  // Where a swap does not wait for the monitor, twice its rate is plenty; where it does, this never sleeps.
  const double next_ms = frame_start_ms_ + 500 / window_.refresh_hz();
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(next_ms - clock_.ms()));
  // ImGui takes a few frames to settle after input, and a moment more to show a tooltip.
  const double quiet_ms = window_.ms_since_input();
  const bool lively = (moving_ || quiet_ms < 150) && !window_.minimised();
  window_.wait_events(lively ? 0 : busy_ || quiet_ms < 1500 ? 0.05 : 1);
  frame_start_ms_ = clock_.ms();
}

void Viewer::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    session_.report(error.what());
  }
}

void Viewer::step_demo(int step) {
  const auto count = std::ssize(demos());
  session_.set_demo(demos()[(&session_.demo() - demos().data() + step + count) % count]);
}

void Viewer::time_variants() {
  session_.engine().start_bench();
  main_area_.show_variants(session_.demo());
}

void Viewer::handle(const KeyPress& key) {
  if (key.ctrl && key.name == "q") {
    window_.close();
    ImGui::GetIO().ClearInputKeys();  // or this Q would fly the camera down
  }
  if (key.ctrl && key.name == "o") {
    if (!session_.demo().uses_scene) session_.set_demo(demos().front());
    panel_.show_open_box();
  }
  if (key.name == "F12") (key.shift || !screen_.frame() ? capture_window_ : capture_picture_) = true;
  if (key.ctrl || ImGui::GetIO().WantTextInput) return;
  if (key.name == "h") panel_.toggle();
  if (key.name == "b") time_variants();
  if (key.name == "PageDown") step_demo(1);
  if (key.name == "PageUp") step_demo(-1);
}

void Viewer::send_changes(ivec2 picture_size) {
  for (std::string& path : window_.take_dropped_files()) session_.open(std::move(path));
  if (const std::optional<Edit> edit = session_.update(picture_size)) {
    last_edit_ = edit->number;
    needs_first_scene_ = false;
    if (session_.demo().create) responsiveness_.edited(*edit, frame_start_ms_);
  }
  if (needs_first_scene_ && session_.loading().empty() && !session_.problem().empty()) {
    throw Error(session_.problem());
  }
  const Scene* scene = session_.demo().uses_scene ? session_.scene() : nullptr;
  window_.set_title(
      (scene != nullptr ? std::filesystem::path(scene->source).filename().string() : session_.demo().title) +
      " - Lucida");
  window_.set_vsync(session_.params().get_bool("window.vsync"));
}

void Viewer::save_screenshots() {
  if (std::exchange(capture_window_, false)) screenshots_.save(window_.read_pixels());
  if (std::exchange(capture_picture_, false) && screen_.frame()) {
    screenshots_.save(screen_.frame(), display_settings(session_.params(), screen_.frame()->radiance));
  }
  if (const auto path = screenshots_.poll())
    main_area_.announce("Saved " + std::filesystem::absolute(*path).string());
}

void Viewer::frame() {
  gui_.begin_frame();
  for (const KeyPress& key : window_.take_key_presses()) handle(key);
  const EngineStatus status = session_.engine().status();
  const Region area{{panel_.width(), 0}, ImGui::GetIO().DisplaySize};
  const PixelRect pixels = to_pixels(area);
  if (panel_.draw(session_, status, screen_, responsiveness_)) time_variants();
  moving_ = main_area_.draw(session_, status, area, to_units(screen_.placement(pixels)));
  send_changes(pixels.size);

  const bool current = status.demo == &session_.demo();
  attempt([&] {
    screen_.update(current ? session_.engine().take_frame() : nullptr, session_.params(), last_edit_);
  });
  window_.clear({kBackdropColor.x, kBackdropColor.y, kBackdropColor.z});
  screen_.draw(pixels, window_.framebuffer_size());
  gui_.draw();
  attempt([this] { save_screenshots(); });
  window_.swap();

  const double now_ms = clock_.ms();
  if (const auto& shown = screen_.frame()) {
    responsiveness_.swapped(shown->edit, screen_.display_edit(), shown->divider, now_ms);
  }
  panel_.timings().record(now_ms / 1000, now_ms - frame_start_ms_, status);
  busy_ = status.edit != last_edit_ || status.activity == Activity::kPreparing || screenshots_.busy() ||
          !session_.loading().empty();
}

}  // namespace

void run_viewer(const ViewerOptions& options) {
  const DemoInfo& demo = options.demo.empty() ? demos().front() : find_demo(options.demo);
  Viewer viewer(options, demo, Device::open(options.device.empty() ? "auto" : options.device));
  viewer.run();
  if (options.json) std::cout << viewer.report() << '\n' << std::flush;
}

}  // namespace lucida
