// The panel's page of the demo's explanation, its scene and its parameters.
#pragma once

#include "app/engine/session.h"

namespace lucida {

class SettingsPage {
 public:
  /// `radiance` is whether the picture is one that exposure and tone mapping apply to.
  void draw(Session& session, const EngineStatus& status, bool radiance);
  /// Puts the cursor in the Open box at the next draw().
  void focus_open_box() { focus_open_box_ = true; }

 private:
  void draw_open_box(Session& session);

  std::string path_;
  bool focus_open_box_ = false;
};

}  // namespace lucida
