// The GLFW window and its OpenGL 3.3 context.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/core/pixels.h"
#include "kernels/exec/timer.h"

struct GLFWwindow;

namespace lucida::viewer {

struct Drop {
  std::vector<std::string> files;
  /// Shift was down when they were let go.
  bool shift = false;
  /// Where, in the pointer's units.
  vec2 at{0};
};

/// One at a time, on the main thread.
class Window {
 public:
  /// With no size it takes most of the screen. Throws an Error if there is no display or no OpenGL 3.3.
  explicit Window(std::optional<ivec2> size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return window_; }
  /// In pixels, which on a HiDPI screen may be smaller than the pointer's units.
  ivec2 framebuffer_size() const;
  /// How much larger than usual to draw text and widgets, in the pointer's units.
  float ui_scale() const;
  bool minimised() const;
  double refresh_hz() const { return refresh_hz_; }
  const std::string& gl_renderer() const { return gl_renderer_; }

  /// Handles the events that have come, waiting up to `seconds` for the first.
  void wait_events(double seconds);
  /// Ends wait_events() from any thread.
  static void wake();
  double ms_since_input() const { return since_input_.ms(); }
  /// Such as "Ctrl+Shift+S" or "Page Up", with letters as the keyboard's layout has them, and the modifiers
  /// of the moment of the press.
  std::vector<std::string> take_key_presses();
  Drop take_drop();

  void set_title(const std::string& title);
  void set_vsync(bool on);
  void clear(vec3 srgb);
  /// What has been drawn since the last swap.
  Image8 read_pixels() const;
  void swap();

  /// By its close button.
  bool close_requested() const;
  bool take_close_request();
  void restore();
  void hide();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  void install_callbacks();

  Library library_;
  GLFWwindow* window_ = nullptr;
  double refresh_hz_ = 60;
  std::string gl_renderer_;
  std::string title_;
  std::optional<bool> vsync_;
  Stopwatch since_input_;
  std::vector<std::string> pressed_;
  Drop drop_;
};

}  // namespace lucida::viewer
