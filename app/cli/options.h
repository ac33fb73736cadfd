// What the command line asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/batch/sequence.h"

namespace lucida::cli {

enum class Command { kView, kRender, kMerge, kBench, kInfo, kDevices, kList, kNewKernel, kCheckKernel };

enum class Format { kText, kJson, kCsv, kMarkdown };

struct Options {
  Command command = Command::kView;
  /// Empty if none was given, and in a batch.
  std::string scene;
  /// The scenes of a batch. `render` runs one if it has several scenes, if an output is named after its
  /// model, or with --skip-existing. An empty name is the default scene.
  std::vector<std::string> batch;
  bool skip_existing = false;
  std::vector<std::string> added;
  std::optional<scene::Axis> up;
  /// Null is the path tracer. `bench` runs them all. Other commands take the last, and with none the scene
  /// decides.
  std::vector<const lab::DemoInfo*> demos;
  std::string device = "auto";
  std::optional<ivec2> size;
  std::vector<std::filesystem::path> outputs;
  Format format = Format::kText;
  Params params;

  /// By name or number. `sequence` does not have them yet.
  std::vector<std::string> views;
  batch::Sequence sequence;
  /// It is in `params` too.
  std::optional<batch::Range> samples;
  std::filesystem::path checkpoint;
  double checkpoint_seconds = 60;

  std::vector<std::filesystem::path> parts;
  bool allow_gaps = false;

  /// A user's kernel. Naming it on the command line is consent to run it.
  std::filesystem::path kernel;
  /// Of a new one: its task, and the variant or example to copy.
  std::string task;
  std::string from;
  bool ptx = false;
  bool sass = false;
  bool sweep = false;
};

/// Returns nothing once it has answered --help or --version. Throws a UsageError for a bad command line.
std::optional<Options> parse_options(int argc, const char* const* argv);

struct OptionHelp {
  /// Such as "-o, --output FILE".
  std::string usage;
  std::string help;
  std::vector<std::string> commands;
};

/// Every option that is not a parameter's flag.
std::vector<OptionHelp> option_help();

}  // namespace lucida::cli
