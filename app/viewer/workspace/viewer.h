// The interactive window, as the command line starts it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/project/document.h"
#include "app/viewer/session/project_on_disk.h"

namespace lucida::viewer {

struct ViewerOptions {
  /// With no source it opens the showcase.
  project::Document document;
  /// The .lucida file that the document came from, if any.
  ProjectOnDisk project;
  /// Set if the document came from a project or a captured picture: the parameters without that file's.
  std::optional<Params> command_line;
  /// From reading that file.
  std::vector<std::string> warnings;
  /// A kernel's file that the user wants run.
  std::filesystem::path kernel;
  /// As Device::open() takes it.
  std::string device = "auto";
  /// Of the window.
  std::optional<ivec2> size;
  /// Prints frame rates and latencies to stdout as one JSON document when the window closes.
  bool json = false;
};

/// Returns when the user closes the window. Throws an Error if there is no display, or if the first scene
/// cannot be opened.
void run_viewer(const ViewerOptions& options);

}  // namespace lucida::viewer
