#include "app/project/document.h"

#include "app/project/edited_scene.h"

namespace lucida {

std::shared_ptr<const Arrangement> arrange(const Scene& scene, const SceneEdits& edits) {
  if (edits.empty()) return nullptr;
  return std::make_shared<const Arrangement>(EditedScene(scene, edits).arrangement());
}

std::vector<std::string> edit_warnings(const Scene& scene, const SceneEdits& edits) {
  return edits.empty() ? std::vector<std::string>() : EditedScene(scene, edits).warnings();
}

}  // namespace lucida
