// The panel's page of times: a demo's kernels, or the renderer's stages and the window's frames.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "app/viewer/session/responsiveness.h"
#include "app/viewer/workspace/screen.h"

namespace lucida::viewer {

class TimingsPage {
 public:
  /// Call once a frame, whether or not the page is showing.
  void record(double seconds, double window_ms, const EngineStatus& status);
  /// `own` are the rows of the user's kernels.
  void draw(const EngineStatus& status, const Screen& screen, const Responsiveness& responsiveness,
            std::span<const render::VariantResult> own) const;
  /// Over the last second.
  std::size_t frames_per_second() const;

 private:
  struct Series {
    std::vector<double> seconds;
    std::vector<double> ms;

    void add(double time, double value);
  };

  void draw_plot() const;
  void draw_window(const Screen& screen, const Responsiveness& responsiveness) const;

  double now_ = 0;
  const lab::DemoInfo* demo_ = nullptr;
  Series window_;
  Series batch_;
  std::map<std::string, Series> stages_;
};

}  // namespace lucida::viewer
