#include "app/project/inputs.h"

#include "app/io/builtin/builtin.h"
#include "app/lab/pathtracer/scene_params.h"
#include "app/project/paths.h"

namespace lucida {

std::shared_ptr<const Scene> load_document_scene(const Document& document, Progress* progress) {
  if (!find_demo(document.demo).uses_scene) return nullptr;
  return std::make_shared<const Scene>(load_scene(document.source.empty() ? kDefaultScene : document.source,
                                                  load_options(document.params), progress));
}

std::vector<std::string> scene_warnings(const Document& document, const Scene& scene) {
  std::vector<std::string> warnings = edit_warnings(scene, document.edits);
  warnings.insert(warnings.begin(), scene.warnings.begin(), scene.warnings.end());
  return warnings;
}

DemoInput demo_input(const Document& document, std::shared_ptr<const Scene> scene) {
  DemoInput input{.params = document.params, .scene = std::move(scene), .size = document.size};
  if (!input.scene) return input;
  input.arrangement = arrange(*input.scene, document.edits);
  apply_scene_defaults(*input.scene, static_cast<float>(input.size.x) / static_cast<float>(input.size.y),
                       input.params);
  return input;
}

std::vector<std::filesystem::path> input_files(Document document, const Scene* scene) {
  std::vector<std::filesystem::path> files;
  change_paths(document, [&files](const std::string& path) { return files.emplace_back(path).string(); });
  if (scene != nullptr) files.insert(files.end(), scene->files.begin(), scene->files.end());
  return files;
}

}  // namespace lucida
