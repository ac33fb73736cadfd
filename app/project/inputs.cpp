#include "app/project/inputs.h"

#include "app/io/builtin/builtin.h"
#include "app/project/paths.h"
#include "app/render/scene_defaults.h"

namespace lucida {

std::shared_ptr<const Scene> load_document_scene(const Document& document, Progress* progress) {
  if (document.demo != kPathTracer) return nullptr;
  return std::make_shared<const Scene>(load_scene(document.source.empty() ? kDefaultScene : document.source,
                                                  load_options(document.params), progress));
}

std::vector<std::string> scene_warnings(const Document& document, const Scene& scene) {
  std::vector<std::string> warnings = edit_warnings(scene, document.edits);
  warnings.insert(warnings.begin(), scene.warnings.begin(), scene.warnings.end());
  return warnings;
}

Params scene_params(const Document& document, const Scene& scene) {
  Params params = document.params;
  apply_scene_defaults(scene, static_cast<float>(document.size.x) / static_cast<float>(document.size.y),
                       params);
  return params;
}

std::vector<std::filesystem::path> input_files(Document document, const Scene* scene) {
  std::vector<std::filesystem::path> files;
  change_paths(document, [&files](const std::string& path) { return files.emplace_back(path).string(); });
  if (scene != nullptr) files.insert(files.end(), scene->files.begin(), scene->files.end());
  return files;
}

}  // namespace lucida
