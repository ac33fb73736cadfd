// The panel at the window's left: the demo and device pickers, the progress line and the pages.
#pragma once

#include "app/ui/device_page.h"
#include "app/ui/settings_page.h"
#include "app/ui/timings_page.h"

namespace lucida {

enum class Page { kSettings, kTimings, kDevice, kKeys };

class Panel {
 public:
  explicit Panel(std::string gl_renderer) : device_(std::move(gl_renderer)) {}

  /// In the pointer's units; 0 while hidden.
  float width() const;
  void toggle() { visible_ = !visible_; }
  void show_open_box();
  TimingsPage& timings() { return timings_; }

  /// Returns true if the user asked for the variants to be timed.
  bool draw(Session& session, const EngineStatus& status, const Screen& screen,
            const Responsiveness& responsiveness);

 private:
  bool draw_header(Session& session, const EngineStatus& status, const Screen& screen);

  bool visible_ = true;
  Page page_ = Page::kSettings;
  SettingsPage settings_;
  TimingsPage timings_;
  DevicePage device_;
};

}  // namespace lucida
