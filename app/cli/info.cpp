#include "app/cli/commands.h"
#include "app/cli/document.h"
#include "app/cli/reports.h"
#include "app/project/inputs.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/error.h"

namespace lucida::cli {

void info(const Options& options) {
  const OpenedDocument opened = open_scene(options);
  const Document& document = opened.document;
  if (document.source.empty())
    throw Error(options.scene + ": it holds the demo '" + document.demo + "', and no scene");
  Scene scene = load_scene(document.source, load_options(document.params));
  scene.warnings = scene_warnings(document, scene);
  scene.warnings.insert(scene.warnings.begin(), opened.warnings.begin(), opened.warnings.end());
  if (const auto edited = arrange(scene, document.edits)) {
    static_cast<Arrangement&>(scene) = *edited;
    std::erase_if(scene.instances, [](const SceneInstance& instance) { return instance.hidden; });
    std::erase_if(scene.spheres, [](const SceneSphere& sphere) { return sphere.hidden; });
  }
  options.format == Format::kJson ? json::print_info(scene) : text::print_info(scene);
}

}  // namespace lucida::cli
