// What the command line asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/demos/demo.h"

namespace lucida::cli {

enum class Command { kView, kRender, kBench, kInfo, kDevices, kList };

enum class Format { kText, kJson, kCsv };

struct Options {
  Command command = Command::kView;
  /// Empty if none was given.
  std::string scene;
  /// One demo, or for `bench` any number.
  std::vector<const DemoInfo*> demos;
  std::string device = "auto";
  std::optional<ivec2> size;
  std::vector<std::filesystem::path> outputs;
  Format format = Format::kText;
  Params params;
};

/// Returns nothing once it has answered --help or --version. Throws a UsageError for a bad command line.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace lucida::cli
