// Everything right of the panel: input over the picture, a demo's variants, and messages.
#pragma once

#include <imgui.h>

#include "app/engine/session.h"
#include "app/ui/variants_view.h"

namespace lucida {

/// In the pointer's units.
struct Region {
  ImVec2 min;
  ImVec2 max;

  ImVec2 size() const { return {max.x - min.x, max.y - min.y}; }
};

class MainArea {
 public:
  /// `picture` lies inside `area`. Returns true while the camera is moving.
  bool draw(Session& session, const EngineStatus& status, const Region& area, const Region& picture);
  /// Opens the variants over the picture, for a demo that has one.
  void show_variants(const DemoInfo& demo) { variants_of_ = &demo; }
  /// Shown for a few seconds.
  void announce(std::string news);

 private:
  void draw_lesson(Session& session, const EngineStatus& status);
  void draw_variants_sheet(Session& session, const EngineStatus& status, const Region& area);
  void draw_messages(Session& session, const EngineStatus& status, const Region& area) const;

  VariantsView variants_;
  const DemoInfo* variants_of_ = nullptr;
  std::string news_;
  Stopwatch news_age_;
};

}  // namespace lucida
