// The interactive window, as the command line starts it.
#pragma once

#include <optional>
#include <string>

#include "app/params/params.h"

namespace lucida {

struct ViewerOptions {
  /// A path or "builtin:NAME"; empty opens the showcase.
  std::string scene;
  /// Empty starts the path tracer.
  std::string demo;
  /// As Device::open() takes it; empty means "auto".
  std::string device;
  /// Of the window.
  std::optional<ivec2> size;
  /// From all_params().
  Params params;
  /// Prints frame rates and latencies to stdout as one JSON document when the window closes.
  bool json = false;
};

/// Returns when the user closes the window. Throws an Error if there is no display, or if the first scene
/// cannot be opened.
void run_viewer(const ViewerOptions& options);

}  // namespace lucida
