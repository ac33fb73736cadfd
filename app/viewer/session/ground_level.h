// Keeps track of the lowest point of a scene through its edits, for the ground to lie under.
#pragma once

#include <optional>

#include "app/scene/posed_scene.h"

namespace lucida::viewer {

/// It holds the scene at one time, so that the ground does not bob with an animation.
class GroundLevel {
 public:
  GroundLevel() = default;
  explicit GroundLevel(scene::PosedScene posed);

  /// None for a scene with nothing to see. It looks only at what has changed since the last call, unless that
  /// has lifted the lowest point.
  std::optional<float> under(const scene::Scene& scene);

 private:
  void consider(Id<scene::Node> top);

  scene::PosedScene posed_;
  Id<scene::Node> lowest_;
  float height_ = kInfinity;
};

}  // namespace lucida::viewer
