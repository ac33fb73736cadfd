// Outlines the selected object. The outline is traced on another thread, and a box stands in while that is
// slow.
#pragma once

#include <future>

#include "app/viewer/editor/geometry/silhouette.h"
#include "app/viewer/editor/painter.h"
#include "app/viewer/editor/stage.h"

namespace lucida::edit {

class Highlight {
 public:
  void draw(Stage& stage, const Projection& view, const Painter& painter);
  /// The last frame drew what the next will improve on.
  bool busy() const { return tracing_.valid() && ImGui::GetFrameCount() == drawn_frame_; }

 private:
  struct Subject {
    std::shared_ptr<const Scene> scene;
    u32 object;
    glm::mat4 transform;
    Projection view;

    bool operator==(const Subject&) const = default;
  };

  struct Outline {
    Subject subject;
    std::vector<Run> line;
    /// A little wider, to be drawn beneath.
    std::vector<Run> rim;
    double ms = 0;
  };

  void start(const Subject& subject, std::span<const u32> instances);
  void collect(std::chrono::milliseconds patience);

  int drawn_frame_ = -1;
  std::future<Outline> tracing_;
  std::optional<Outline> outline_;
};

}  // namespace lucida::edit
