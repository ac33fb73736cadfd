#include "app/viewer/workspace/workspace.h"

#include "app/viewer/workbench/kernel_figures.h"
#include "app/viewer/workspace/status_bar.h"

namespace lucida::viewer {
namespace {

/// Turns of the wheel that are closer than this are one gesture.
constexpr double kGestureGapMs = 400;

vec2 pixels_per_unit() {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  return {scale.x, scale.y};
}

PixelRect to_pixels(const Region& region) {
  const ivec2 origin(glm::round(vec2(region.min.x, region.min.y) * pixels_per_unit()));
  const ivec2 end(glm::round(vec2(region.max.x, region.max.y) * pixels_per_unit()));
  return {origin, glm::max(end - origin, 1)};
}

Region to_units(const PixelRect& rect) {
  const vec2 min = vec2(rect.origin) / pixels_per_unit();
  const vec2 max = vec2(rect.origin + rect.size) / pixels_per_unit();
  return {{min.x, min.y}, {max.x, max.y}};
}

}  // namespace

Workspace::Workspace(Window& window, Gui& gui, Session& session, const Screen& screen)
    : window_(window),
      gui_(gui),
      session_(session),
      screen_(screen),
      editor_(session),
      camera_(session),
      kernels_(session, Window::wake, [this](std::string news) { notices_.announce(std::move(news)); }),
      kernel_pane_(kernels_),
      files_(
          session, [this](std::string news) { notices_.announce(std::move(news)); },
          [this](const std::string& path) { open_kernel(path); }),
      export_(session, files_, [this](std::string news) { notices_.announce(std::move(news)); }),
      panel_(session, editor_, camera_, files_, kernels_, kernel_pane_, window.gl_renderer()) {}

ivec2 Workspace::picture_size() const {
  const ivec2 shape = export_.shown()              ? export_.size()
                      : session_.demo() == nullptr ? session_.document().size
                                                   : ivec2(0);
  return shape.x > 0 && has_picture(session_.demo()) ? fitted(shape, room_).size : room_.size;
}

bool Workspace::unfinished() const {
  return ImGui::IsAnyMouseDown() || ImGui::IsAnyItemActive() || editor_.unfinished() ||
         camera_.preview_share() || since_moving_.ms() < kGestureGapMs;
}

std::string Workspace::title(const EngineStatus& status) {
  std::string words = session_.name() + (session_.unsaved() ? "*" : "");
  if (const KernelDraft* draft = kernels_.draft())
    words += " - " + draft->source().name() + ": " + headline_of(kernels_, *draft, status).words;
  return words + " - Lucida";
}

void Workspace::time_variants() {
  session_.engine().start_bench();
  main_area_.show_variants(session_.demo());
}

void Workspace::open_kernel(const std::string& path) {
  try {
    kernels_.open(path);
    kernel_pane_.shows_pictures_code = true;
  } catch (const Error& error) {
    session_.report(error.what());
  }
}

void Workspace::save() {
  // What was typed before the key may still be on its way to the editor.
  if (gui_.has_queued_input() && kernel_pane_.shown()) return;
  saving_ = false;
  if (!kernel_pane_.takes_saving()) return files_.save();
  kernels_.save(*kernels_.draft());
}

void Workspace::close() {
  if (KernelDraft* draft = kernels_.unsaved_draft()) {
    const auto save = [this, draft] {
      if (kernels_.save(*draft)) return close();
      open_kernel(draft->source().path);
    };
    const auto discard = [this, draft] {
      draft->file()->discard();
      close();
    };
    return files_.ask(
        {"Save your kernel?",
         "The panel's changes to " + draft->source().name() + " will be lost when the window closes.",
         {{"Save", save}, {"Don't save", discard, ImGuiKey_N}, {"Cancel"}}});
  }
  if (!export_.running()) return files_.close();
  const auto stop = [this] {
    export_.cancel();
    files_.close();
  };
  files_.ask({"Stop the export?",
              "The picture that is being rendered will not be written.",
              {{"Stop", stop}, {"Go on"}}});
}

void Workspace::take_input() {
  if (window_.take_close_request()) close();
  if (Drop drop = window_.take_drop(); !export_.running() && (in_dialog() || !editor_.take_drop(drop)))
    files_.take_drop(std::move(drop.files), drop.shift);
  if (editor_.take_wish_for_picture())
    files_.browse_for_picture([this](const std::string& path) { editor_.take_picture(path); });
  for (std::string& key : window_.take_key_presses()) keys_.push_back(std::move(key));
  // One command a frame, so that each is an undo step of its own.
  while (!keys_.empty() && !editor_.awaiting_click() && !saving_) {
    const std::string key = std::move(keys_.front());
    keys_.pop_front();
    const bool anywhere = key == "Ctrl+Q" || key.ends_with("F12");
    // The move is no edit, so it ends before a key can save it or undo it. A modifier alone is no key.
    if (camera_.preview_share() && !key.ends_with("F12") && !key.empty() && !key.ends_with('+')) {
      camera_.stop_preview();
      if (key == "Escape" || key == "M") continue;
    }
    // A text box has its own undo, copy and paste.
    const bool typed = ImGui::GetIO().WantTextInput && key != "Ctrl+S" && key != "Ctrl+O" && key != "Ctrl+E";
    const bool free = !typed && !in_dialog() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if ((anywhere || free) && run_key(commands(), key)) return;
  }
}

void Workspace::draw_dialogs(const std::vector<Command>& list) {
  if (files_.dialog_width() > 0) return draw_dialog(files_.dialog_width(), [this] { files_.draw_dialog(); });
  if (export_.shown()) return draw_dialog(31, [this] { export_.draw(); }, true);
  if (!shortcuts_shown_) return draw_dialog(0, {});
  draw_dialog(66, [&] {
    draw_shortcuts(list);
    if (dialog_buttons({"Close"})) shortcuts_shown_ = false;
  });
}

void Workspace::draw(const EngineStatus& status, const Responsiveness& responsiveness) {
  editor_.begin_frame();
  camera_.begin_frame(static_cast<double>(picture_size().x) / std::max(picture_size().y, 1));
  take_input();
  if (export_.shown()) editor_.pause();
  if (export_.shown()) kernels_.player().hold();
  const std::vector<Command> list = commands();

  Region area{{0, 0}, ImGui::GetIO().DisplaySize};
  if (panels_shown_) {
    draw_menu_bar(list);
    draw_status_bar(session_, status, screen_);
    area = {{Panel::width(), ImGui::GetFrameHeight()}, {area.max.x, area.max.y - status_bar_height()}};
    if (panel_.draw({{0, area.min.y}, {area.min.x, area.max.y}}, status, screen_, responsiveness))
      time_variants();
    const float bottom = std::exchange(area.max.y, area.max.y - editor_.timeline_height());
    editor_.draw_timeline({{area.min.x, area.max.y}, {area.max.x, bottom}});
    if (!export_.shown()) kernel_pane_.draw(area, status);
  }
  room_ = to_pixels(area);
  moving_ = main_area_.draw(session_, editing() ? &editor_ : nullptr, camera_, kernels_, status, area,
                            to_units(screen_.placement(room_)));
  if (moving_) since_moving_ = {};
  dark_room_.update(session_, screen_, editing() ? &editor_ : nullptr, notices_, area);
  notices_.draw(session_, status, screen_, area);
  draw_dialogs(list);
  if (saving_) save();
  kernels_.update(status, picture_size());
}

void Workspace::draw_outline() {
  const bool wanted = editing() && editor_.outlining();
  session_.engine().show_nodes(wanted);
  if (wanted && screen_.frame())
    editor_.draw_outline(to_units(screen_.placement(room_)), screen_.frame()->nodes);
}

void Workspace::end_frame() {
  export_.update();
  files_.update();
  try {
    if (std::exchange(capture_window_, false)) screenshots_.save(window_.read_pixels(), session_);
    if (std::exchange(capture_picture_, false) && screen_.frame())
      screenshots_.save(screen_.frame(), session_);
    if (const auto path = screenshots_.poll())
      notices_.announce("Saved " + std::filesystem::absolute(*path).string());
  } catch (const std::exception& error) {
    session_.report(error.what());
  }
}

}  // namespace lucida::viewer
