// The panel's page of frame times, stage times, throughput and memory.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/viewer/session/responsiveness.h"
#include "app/viewer/workspace/screen.h"

namespace lucida::viewer {

class TimingsPage {
 public:
  /// Call once a frame, whether or not the page is showing.
  void record(double seconds, double window_ms, const EngineStatus& status);
  void draw(const EngineStatus& status, const Screen& screen, const Responsiveness& responsiveness) const;
  /// Over the last second.
  std::size_t frames_per_second() const;

 private:
  struct Series {
    std::vector<double> seconds;
    std::vector<double> ms;

    void add(double time, double value);
  };

  void draw_plot() const;

  double now_ = 0;
  const lab::DemoInfo* demo_ = nullptr;
  Series window_;
  Series batch_;
  std::map<std::string, Series> stages_;
};

}  // namespace lucida::viewer
