// The `lucida` program: runs the command and turns a failure into one line and an exit status.
#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "app/demos/pathtracer/scene_params.h"
#include "app/ui/viewer.h"
#include "kernels/core/error.h"

namespace lucida::cli {
namespace {

void run(const Options& options) {
  const bool as_json = options.format == Format::kJson;
  switch (options.command) {
    case Command::kView:
      return run_viewer({.scene = options.scene,
                         .demo = options.demos.front()->name,
                         .device = options.device,
                         .size = options.size,
                         .params = options.params,
                         .json = as_json});
    case Command::kRender:
      return render(options);
    case Command::kBench:
      return bench(options);
    case Command::kInfo: {
      const Scene scene = load_scene(options.scene, load_options(options.params));
      return as_json ? json::print_info(scene) : text::print_info(scene);
    }
    case Command::kDevices:
      return as_json ? json::print_devices() : text::print_devices();
    case Command::kList:
      return as_json ? json::print_list() : text::print_list();
  }
}

}  // namespace
}  // namespace lucida::cli

int main(int argc, char** argv) {
  using namespace lucida;
  try {
    if (const auto options = cli::parse_options(argc, argv)) cli::run(*options);
    if (!std::cout.flush()) throw Error("cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    cli::print_message(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    cli::print_message("out of memory");
  } catch (const std::exception& error) {
    cli::print_message(error.what());
  }
  return 1;
}
