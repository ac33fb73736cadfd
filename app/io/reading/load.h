// Opens a model file or a built-in scene.
#pragma once

#include <string>

#include "app/scene/scene.h"
#include "kernels/core/progress.h"

namespace lucida::io {

struct LoadOptions {
  /// A material variant by name or number; empty keeps the file's default materials.
  std::string variant;

  bool operator==(const LoadOptions&) const = default;
};

/// `source` is a path or "builtin:NAME". The result has one model, of id 0, and every node descends from its
/// root. Every id in it is in range and every number finite. Throws an Error that names the file and the
/// cause.
scene::Scene load_scene(const std::string& source, const LoadOptions& options = {},
                        Progress* progress = nullptr);

}  // namespace lucida::io
