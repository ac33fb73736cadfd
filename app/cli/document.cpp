#include "app/cli/document.h"

#include <algorithm>

#include "app/cli/terminal.h"
#include "app/io/builtin/builtin.h"
#include "app/project/file_kinds.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::cli {
namespace {

OpenedDocument open_named(const Options& options) {
  OpenedDocument opened{.document = {.source = kDefaultScene}};
  if (options.scene.empty()) return opened;
  if (options.command == Command::kInfo || !is_environment_file(options.scene))
    return open_document(options.scene);
  opened.document.params.set("env.source", options.scene);
  return opened;
}

/// Also drops the file's values that would defeat the given ones.
void lay_over(Params& params, const Params& given) {
  if (given.is_set("render.spp") || given.is_set("render.seconds")) {
    params.reset("render.spp");
    params.reset("render.seconds");
  }
  if (given.is_set("scene.camera")) params.reset_group("camera.");
  for (const auto& [key, value] : given.user_values()) params.set(key, value);
}

}  // namespace

OpenedDocument open_scene(const Options& options) {
  OpenedDocument opened = open_named(options);
  Document& document = opened.document;
  lay_over(document.params, options.params);
  if (!options.demos.empty()) document.demo = options.demos.back()->name;
  // The viewer's --size is that of its window.
  if (options.size && options.command != Command::kView) document.size = *options.size;

  // The viewer can switch to a demo that uses the scene, and a project has other things to give.
  const bool unused = !options.demos.empty() && std::ranges::none_of(options.demos, &DemoInfo::uses_scene);
  if (unused && options.command != Command::kView && document.source == options.scene &&
      !options.scene.empty())
    throw UsageError(formatted("the demo '{}' takes no scene, but got '{}'", document.demo, options.scene));
  for (const std::string& warning : opened.warnings) print_warning(warning);
  return opened;
}

}  // namespace lucida::cli
