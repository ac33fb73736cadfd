#include "app/cli/options.h"

#include <algorithm>
#include <format>

#include <CLI/CLI.hpp>

#include "app/demos/registry.h"
#include "app/scene/builtin/builtin.h"
#include "kernels/core/error.h"

namespace lucida::cli {
namespace {

using Take = std::function<void(const std::string&)>;

/// An option with one value. It may repeat, and takes effect where it stands, so that the last value wins.
CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& placeholder,
                       const std::string& help, const Take& take) {
  return app.add_option_function<std::string>(name, take, help)->type_name(placeholder)->trigger_on_parse();
}

const char* placeholder(ParamType type) {
  switch (type) {
    case ParamType::kBool:
      return "on|off";
    case ParamType::kInt:
      return "N";
    case ParamType::kFloat:
      return "NUMBER";
    case ParamType::kVec3:
      return "X,Y,Z";
    case ParamType::kColor:
      return "R,G,B";
    case ParamType::kChoice:
      return "NAME";
    case ParamType::kText:
      break;
  }
  return "TEXT";
}

/// A scene has an extension or the "builtin:" prefix, and no command or demo does.
bool names_a_scene(const std::string& word) { return word.find_first_of(".:/") != std::string::npos; }

void add_demo(Options& options, const std::string& name) {
  options.demos.push_back(&find_demo(CLI::detail::to_lower(name)));
}

void set_scene(Options& options, const std::string& scene) {
  if (scene.empty()) throw UsageError("the scene's name is empty");
  if (!options.scene.empty()) {
    throw UsageError(std::format("expected one scene, but got '{}' and '{}'", options.scene, scene));
  }
  options.scene = scene;
}

void add_format(CLI::App& app, Options& options, const std::string& name, Format format,
                const std::string& help) {
  const auto choose = [&options, format] {
    if (options.format != Format::kText && options.format != format)
      throw UsageError("give only one of --json and --csv");
    options.format = format;
  };
  app.add_flag_callback(name, choose, help);
}

void add_json(CLI::App& app, Options& options) {
  add_format(app, options, "--json", Format::kJson,
             "Print one JSON document on stdout, and nothing else there.");
}

CLI::Option* add_scene(CLI::App& app, Options& options) {
  return app
      .add_option_function<std::string>(
          "SCENE", [&options](const std::string& scene) { set_scene(options, scene); },
          "A model file, or builtin:NAME.")
      ->type_name("");
}

void add_parameters(CLI::App& app, Options& options) {
  for (const ParamSpec& spec : options.params.specs()) {
    if (spec.flag.empty()) continue;
    add_value(app, spec.flag, placeholder(spec.type), spec.help, [&options, &spec](const std::string& text) {
      options.params.parse(spec.key, text);
    })->group("PARAMETERS");
  }
  add_value(app, "--set", "KEY=VALUE", "Any parameter that `lucida list` shows.",
            [&options](const std::string& text) { options.params.assign(text); })
      ->group("PARAMETERS");
}

/// What the commands that run a demo have in common.
void add_run_options(CLI::App& app, Options& options) {
  add_value(app, "--demo", "NAME", "One of the demos that `lucida list` shows.",
            [&options](const std::string& name) { add_demo(options, name); });
  add_value(app, "--device", "auto|cpu|cuda[:N]", "Where to run; auto takes a GPU if one works.",
            [&options](const std::string& name) { options.device = CLI::detail::to_lower(name); });
  add_value(app, "--size", "WxH", "The picture's size in pixels.",
            [&options](const std::string& text) { options.size = parse_size(text); });
  add_json(app, options);
  add_parameters(app, options);
}

CLI::App& add_command(CLI::App& app, Options& options, Command command, const std::string& name,
                      const std::string& help) {
  return *app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
}

void add_render(CLI::App& app, Options& options) {
  CLI::App& render =
      add_command(app, options, Command::kRender, "render", "Render to a file, with no window.");
  add_scene(render, options);
  add_value(render, "-o,--output", "FILE", "A .png, .jpg, .exr or .pfm file; may repeat.",
            [&options](const std::string& path) { options.outputs.emplace_back(path); })
      ->required();
  add_run_options(render, options);
}

void add_bench(CLI::App& app, Options& options) {
  CLI::App& bench =
      add_command(app, options, Command::kBench, "bench", "Check and time every variant of the demos.");
  const auto take = [&options](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      if (names_a_scene(word)) {
        set_scene(options, word);
      } else {
        add_demo(options, word);
      }
    }
  };
  bench
      .add_option_function<std::vector<std::string>>("DEMO", take,
                                                     "Demos to run (all by default), and at most one scene.")
      ->type_name("");
  add_value(bench, "--scene", "SCENE", "The scene that the path tracer is timed on.",
            [&options](const std::string& scene) { set_scene(options, scene); });
  add_format(bench, options, "--csv", Format::kCsv, "Print comma-separated values.");
  add_run_options(bench, options);
}

void add_queries(CLI::App& app, Options& options) {
  CLI::App& info = add_command(app, options, Command::kInfo, "info", "Describe a scene.");
  add_scene(info, options)->required();
  add_json(info, options);
  add_parameters(info, options);
  add_json(add_command(app, options, Command::kDevices, "devices", "Describe the CPU and each GPU."),
           options);
  add_json(
      add_command(app, options, Command::kList, "list", "List the demos, built-in scenes and parameters."),
      options);
}

/// Fills in the demos that were left to the default, and checks that they suit the rest.
void settle_demos(Options& options) {
  std::vector<const DemoInfo*>& chosen = options.demos;
  if (options.command != Command::kBench) {
    chosen = {chosen.empty() ? &demos().front() : chosen.back()};
  } else if (chosen.empty()) {
    for (const DemoInfo& demo : demos()) chosen.push_back(&demo);
  }
  // The viewer can switch to a demo that uses the scene.
  if (options.command != Command::kView && !options.scene.empty() &&
      std::ranges::none_of(chosen, &DemoInfo::uses_scene)) {
    throw UsageError(
        std::format("the demo '{}' takes no scene, but got '{}'", chosen.front()->name, options.scene));
  }
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options{.params = all_params()};
  CLI::App app(std::format("Lucida, a real-time CUDA path tracer and kernel lab. With no subcommand it opens "
                           "the viewer, on {} if no scene is given.",
                           kDefaultScene),
               "lucida");
  app.set_version_flag("--version", "lucida " LUCIDA_VERSION);
  app.require_subcommand(0, 1);
  add_scene(app, options)->each([](const std::string& word) {
    if (!names_a_scene(word))
      throw UsageError(std::format("'{}' is neither a subcommand nor a scene (see --help)", word));
  });
  add_run_options(app, options);
  add_render(app, options);
  add_bench(app, options);
  add_queries(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    std::string_view message = error.what();
    if (constexpr std::string_view kName = "lucida: "; message.starts_with(kName))
      message.remove_prefix(kName.size());
    throw UsageError(std::format("{} (see --help)", message));
  }
  settle_demos(options);
  return options;
}

}  // namespace lucida::cli
