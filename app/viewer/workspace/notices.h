// The card over the picture's foot: a file being read, news, warnings, failures and what to do about them.
#pragma once

#include "app/viewer/session/session.h"
#include "app/viewer/widgets/widgets.h"
#include "app/viewer/workspace/screen.h"

namespace lucida::viewer {

class Notices {
 public:
  /// Shown for a few seconds.
  void announce(std::string news);
  void draw(Session& session, const EngineStatus& status, const Screen& screen, const Region& area);
  /// Takes away what Escape should; false if there was nothing.
  static bool dismiss(Session& session);

 private:
  std::string news_;
  Stopwatch news_age_;
};

}  // namespace lucida::viewer
