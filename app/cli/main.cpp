// The `lucida` program: runs the command and turns a failure into one line and an exit status.
#include <csignal>
#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/document.h"
#include "app/cli/interruption.h"
#include "app/cli/kernel_commands.h"
#include "app/cli/manual.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "app/io/assimp/import_process.h"
#include "app/project/file_kinds.h"
#include "app/viewer/engine/heap.h"
#include "app/viewer/workspace/viewer.h"
#include "kernels/core/format.h"
#include "kernels/exec/check.h"

namespace lucida::cli {
namespace {

void view(const Options& options) {
  viewer::return_freed_memory_promptly();
  quit_cleanly_on_signals();
  const viewer::ProjectOnDisk on_disk = project::is_project(options.scene)
                                            ? viewer::ProjectOnDisk::as_it_is(options.scene)
                                            : viewer::ProjectOnDisk();
  project::OpenedDocument opened = open_scene(options);
  const bool from_file = project::is_project(options.scene) || project::is_capture_file(options.scene);
  viewer::run_viewer({.document = std::move(opened.document),
                      .project = on_disk,
                      .command_line = from_file ? std::optional(options.params) : std::nullopt,
                      .warnings = std::move(opened.warnings),
                      .kernel = options.kernel,
                      .device = options.device,
                      .size = options.size,
                      .json = options.format == Format::kJson});
}

void run(const Options& options) {
  const bool as_json = options.format == Format::kJson;
  switch (options.command) {
    case Command::kView:
      return view(options);
    case Command::kRender:
      return render(options);
    case Command::kBench:
      return bench(options);
    case Command::kMerge:
      return merge(options);
    case Command::kInfo:
      return info(options);
    case Command::kNewKernel:
      return new_kernel(options);
    case Command::kCheckKernel:
      return check_kernel(options);
    case Command::kDevices:
      return as_json ? json::print_devices() : text::print_devices();
    case Command::kList:
      if (options.format == Format::kMarkdown) return print_reference();
      return as_json ? json::print_list() : text::print_list();
  }
}

}  // namespace
}  // namespace lucida::cli

int main(int argc, char** argv) {
  using namespace lucida;
  io::assimp::serve_if_import_process(argc, argv);
  if (argc == 3 && argv[1] == std::string_view(lab::live::kWorkerArgument)) lab::live::serve(argv[2]);
  // A write past the limit on a file's size then fails, and is reported, like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // A launcher may pass on "ignore", which would discard the status of ffmpeg and of other children.
  std::signal(SIGCHLD, SIG_DFL);
  try {
    if (const auto options = cli::parse_options(argc, argv)) cli::run(*options);
    if (!std::cout.flush()) throw Error("cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    cli::print_message(error.what());
    return 2;
  } catch (const Cancelled&) {
    return cli::interrupted_status();
  } catch (const CudaError& error) {
    cli::print_message(formatted("{}. Give --device cpu to work without the GPU, or check it with nvidia-smi",
                                 error.what()));
  } catch (const OutOfMemory& error) {
    cli::print_message(formatted("{}. Try a smaller --size or scene, or another --device", error.what()));
  } catch (const std::bad_alloc&) {
    cli::print_message("out of memory. Try a smaller --size or scene, or close other programs");
  } catch (const std::exception& error) {
    cli::print_message(error.what());
  }
  return 1;
}
