#include "app/cli/document.h"

#include <algorithm>

#include "app/batch/placeholders.h"
#include "app/cli/terminal.h"
#include "app/io/builtin/builtin.h"
#include "app/project/file_kinds.h"
#include "app/project/inputs.h"
#include "app/project/lay_over.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::cli {
namespace {

project::OpenedDocument open_named(const Options& options) {
  project::OpenedDocument opened{.document = {.source = io::kDefaultScene}};
  if (options.scene.empty()) return opened;
  if (options.command == Command::kInfo || !project::is_environment_file(options.scene))
    return project::open_document(options.scene);
  opened.document.params.set(&render::Settings::Env::source, options.scene);
  return opened;
}

void lay_models_over(project::Document& document, const Options& options) {
  if (options.up) set_source_up(document, *options.up);
  for (const std::string& source : options.added) {
    if (project::is_project(source) || project::is_capture_file(source) ||
        project::is_environment_file(source))
      throw UsageError(formatted("--add takes a model, not the project or picture '{}'", source));
    add_source(document, source);
  }
}

}  // namespace

std::vector<project::NamedView> chosen_views(const Options& options, const project::Document& document) {
  std::vector<project::NamedView> views;
  views.reserve(options.views.size());
  for (const std::string& name : options.views) views.push_back(find_view(document.views, name));
  if (views.empty() &&
      (options.sequence.tour_frames > 0 || std::ranges::any_of(options.outputs, batch::names_view)))
    views = document.views;
  Params given = options.params;
  given.reset(&render::Settings::Scene::camera);
  for (project::NamedView& view : views) {
    Params params;
    apply_view(view, params);
    project::lay_over(params, given);
    view = project::current_view(params, view.name);
  }
  return views;
}

project::OpenedDocument read_scene(const Options& options) {
  project::OpenedDocument opened = open_named(options);
  project::Document& document = opened.document;
  project::lay_over(document.params, options.params);
  if (options.command == Command::kView && !options.views.empty())
    apply_view(chosen_views(options, document).back(), document.params);
  if (!options.demos.empty()) document.demo = demo_name(options.demos.back());
  // The viewer's --size is that of its window.
  if (options.size && options.command != Command::kView) document.size = *options.size;

  // The viewer can switch to the path tracer, and a project has other things to give.
  const bool unused =
      !options.demos.empty() && std::ranges::none_of(options.demos, [](const lab::DemoInfo* demo) {
        return lab::uses_scene(demo_name(demo));
      });
  if (unused && options.command != Command::kView && document.source == options.scene &&
      !options.scene.empty())
    throw UsageError(formatted("the demo '{}' takes no scene, but got '{}'", document.demo, options.scene));
  if (!options.added.empty() || options.up) {
    const bool lab = options.command == Command::kBench
                         ? unused
                         : options.command == Command::kRender && !document.uses_scene();
    if (lab) throw UsageError(formatted("the demo '{}' takes no scene, so no --add or --up", document.demo));
    lay_models_over(document, options);
  }
  return opened;
}

project::OpenedDocument open_scene(const Options& options) {
  project::OpenedDocument opened = read_scene(options);
  for (const std::string& warning : opened.warnings) print_warning(warning);
  return opened;
}

void load_for_bench(project::Document& document) {
  constexpr ivec2 kBenchSize{1920, 1080};
  if (document.size == ivec2(0)) document.size = kBenchSize;
  if (!document.uses_scene()) return;
  load_document(document);
  duration_seconds(document.scene,
                   document.params[&render::Settings::Scene::animation]);  // refuses an unknown one
  for (const std::string& warning : scene_warnings(document)) print_warning(warning);
  apply_document_defaults(document,
                          static_cast<float>(document.size.x) / static_cast<float>(document.size.y));
}

}  // namespace lucida::cli
