#include "app/cli/commands.h"
#include "app/cli/document.h"
#include "app/cli/reports.h"
#include "app/project/inputs.h"
#include "kernels/core/error.h"

namespace lucida::cli {

void info(const Options& options) {
  const project::OpenedDocument opened = open_scene(options);
  project::Document document = opened.document;
  if (document.source.empty() && !document.pending)
    throw Error(options.scene + ": it holds the demo '" + document.demo + "', and no scene");
  document.demo = lab::kPathTracer;
  load_document(document);
  duration_seconds(document.scene,
                   document.params[&render::Settings::Scene::animation]);  // refuses an unknown one
  SceneReport scene = scene_report(document);
  scene.warnings.insert(scene.warnings.begin(), opened.warnings.begin(), opened.warnings.end());
  options.format == Format::kJson ? json::print_info(scene) : text::print_info(scene);
}

}  // namespace lucida::cli
