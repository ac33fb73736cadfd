// Opens a model file or a built-in scene.
#pragma once

#include <string>

#include "app/scene/scene.h"
#include "kernels/core/progress.h"

namespace lucida {

struct LoadOptions {
  /// A material variant by name; empty keeps the file's default materials.
  std::string variant;
  /// An animation by name or index; empty takes the first.
  std::string animation;
  /// Seconds into the animation; negative leaves the model in its rest pose.
  double time = -1;

  bool operator==(const LoadOptions&) const = default;
};

/// `source` is a path or "builtin:NAME". Every index in the result is in range and every number finite.
/// Throws an Error that names the file and the cause.
Scene load_scene(const std::string& source, const LoadOptions& options = {}, Progress* progress = nullptr);

}  // namespace lucida
