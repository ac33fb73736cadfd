#include <algorithm>
#include <format>
#include <system_error>

#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/demo_input.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "app/demos/view_params.h"
#include "app/image/image_io.h"
#include "kernels/core/error.h"
#include "kernels/exec/buffer.h"

namespace lucida::cli {
namespace {

namespace fs = std::filesystem;

constexpr ivec2 kDefaultSize{1280, 720};
/// Long enough to keep a GPU busy, short enough for the progress bar.
constexpr double kBatchMs = 200;

/// Throws now what writing the file would throw after the render.
void check_output(const fs::path& path, const Params& params) {
  is_float_output(path);
  const auto fail = [&path](std::string_view cause) {
    throw Error(std::format("cannot write {}: {}", path.string(), cause));
  };
  const auto fail_with_errno = [&fail] { fail(std::generic_category().message(errno)); };
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail_with_errno();
  if (fs::is_directory(path)) fail("it is a folder");
  if (std::error_code absent; fs::equivalent(path, params.get_text("env.source"), absent))
    fail("it is the environment that lights the scene");
  std::string probe = path.parent_path() / ".lucida-XXXXXX";
  const int file = mkstemp(probe.data());
  if (file < 0) fail_with_errno();
  close(file);
  fs::remove(probe);
}

/// Advances by whole samples, so that every pixel ends with the same number.
void converge(Demo& demo, const Params& params) {
  const double seconds = params.get_double("render.seconds");
  const double limit_ms = seconds > 0 ? 1000 * seconds : kInfinity;
  const bool timed_only = seconds > 0 && !params.is_set("render.spp");
  const int spp = !demo.progressive() ? 1
                  : timed_only        ? static_cast<int>(params.spec("render.spp").max)
                                      : static_cast<int>(params.get_int("render.spp"));
  ProgressBar progress;
  const Stopwatch stopwatch;
  for (int target = 1;;) {
    while (demo.stats().samples < target) demo.advance(kBatchMs, target);
    const double ms = stopwatch.ms();
    const double share = std::max(static_cast<double>(target) / spp, ms / limit_ms);
    if (share >= 1) return;
    progress.update(share, std::format("{} spp", target));
    const double affordable = std::min(kBatchMs, limit_ms - ms) * target / ms;
    target += static_cast<int>(std::clamp<double>(affordable, 1, spp - target));
  }
}

vec3 mean_color(const ImageF& image) {
  glm::dvec3 sum{0};
  for (const vec4& pixel : image.pixels) sum += glm::dvec3(pixel);
  return sum / static_cast<double>(image.pixels.size());
}

}  // namespace

void render(const Options& options) {
  const DemoInfo& info = *options.demos.front();
  if (!info.create)
    throw UsageError(std::format("the demo '{0}' has no picture: run `lucida bench {0}`", info.name));
  for (const fs::path& path : options.outputs) check_output(path, options.params);

  RenderReport report{.demo = info.name, .device = Device::open(options.device), .outputs = options.outputs};
  const Stopwatch loading;
  report.input = demo_input(options, info, kDefaultSize);
  report.load_ms = loading.ms();

  const std::unique_ptr<Demo> demo = info.create(report.device);
  demo->reset(report.input);
  converge(*demo, report.input.params);

  const Picture picture = demo->picture();
  ImageF linear;
  linear.size = picture.size;
  linear.pixels = download(report.device, picture.pixels);
  for (const fs::path& path : options.outputs) {
    if (is_float_output(path)) {
      write_image(path, linear);
    } else {
      write_image(path, developed_picture(report.device, picture, report.input.params));
    }
  }

  report.size = picture.size;
  report.stats = demo->stats();
  report.mean = mean_color(linear);
  if (report.stats.nonfinite_samples > 0) {
    print_message(std::format("warning: {} non-finite samples were dropped", report.stats.nonfinite_samples));
  }
  options.format == Format::kJson ? json::print_render(report) : text::print_render(report);
}

}  // namespace lucida::cli
