// Dear ImGui and ImPlot in a window: their contexts, the font and the colours.
#pragma once

#include <imgui.h>

#include "app/viewer/display/window.h"

namespace lucida::viewer {

constexpr ImVec4 kBackdropColor(0.075F, 0.08F, 0.092F, 1);
constexpr ImVec4 kAccentColor(0.96F, 0.69F, 0.29F, 1);
constexpr ImVec4 kGoodColor(0.47F, 0.82F, 0.55F, 1);
constexpr ImVec4 kBadColor(1.0F, 0.47F, 0.44F, 1);

class Gui {
 public:
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Makes everything larger or smaller by a tenth a step, in later runs too.
  void zoom(int steps);
  /// ImGui takes quick keys and clicks over several frames.
  bool has_queued_input() const;
  bool busy() const { return finding_font_; }

  void begin_frame();
  void draw();

 private:
  const Window& window_;
  float scale_ = 0;
  int zoom_ = 0;
  bool finding_font_ = false;
};

}  // namespace lucida::viewer
