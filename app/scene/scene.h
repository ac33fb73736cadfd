// A loaded scene: what the renderer needs, and what the file says about how to show it.
#pragma once

#include <string>
#include <vector>

#include "kernels/camera/camera.h"
#include "kernels/core/bounds.h"
#include "kernels/geometry/scene_data.h"

namespace lucida {

struct NamedCamera {
  std::string name;
  Camera camera;
};

struct Scene : SceneData {
  /// The path or "builtin:NAME" that it was loaded from.
  std::string source;
  /// Every file that was read for it, the model first.
  std::vector<std::string> files;
  /// One per material.
  std::vector<std::string> material_names;
  std::vector<NamedCamera> cameras;
  /// Names of the file's material variants and animations.
  std::vector<std::string> variants;
  std::vector<std::string> animations;
  /// The length of each animation.
  std::vector<double> animation_seconds;
  /// The environment that a built-in scene is meant to be lit by, as the `env` parameter takes it.
  std::string environment;
  std::vector<std::string> warnings;
};

/// Every instance counts.
u64 triangle_count(const Scene& scene);
/// In world space, at the moment the shutter opens.
Bounds scene_bounds(const Scene& scene);

}  // namespace lucida
