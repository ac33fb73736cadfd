// All that decides a picture: what a project file holds, and what undo brings back.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/lab/registry.h"
#include "app/project/edits.h"
#include "app/scene/scene.h"

namespace lucida {

struct Document {
  /// A model's path or "builtin:NAME".
  std::string source;
  std::string demo = kPathTracer;
  Params params;
  SceneEdits edits;
  /// The size to export at; 0 if unset.
  ivec2 size{0};

  /// Of the parameters only the user's values count, since the rest follow from the scene.
  bool operator==(const Document&) const = default;
};

/// The scene with its edits, for Renderer::sync(). Null if there are no edits.
std::shared_ptr<const Arrangement> arrange(const Scene& scene, const SceneEdits& edits);

/// A line for each edit that fits nothing in this scene, or fits only by its position. Show them after
/// loading.
std::vector<std::string> edit_warnings(const Scene& scene, const SceneEdits& edits);

}  // namespace lucida
