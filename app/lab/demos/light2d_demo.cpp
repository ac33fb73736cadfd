#include <algorithm>

#include "app/base/wording.h"
#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/light2d_file.h"
#include "app/lab/demos/light2d_presets.h"
#include "app/lab/demos/memory_check.h"
#include "app/lab/demos/table.h"
#include "kernels/core/format.h"
#include "kernels/exec/parallel.h"
#include "kernels/exec/timer.h"
#include "kernels/lab/light2d/reference.h"
#include "kernels/lab/light2d/tracer.h"

namespace lucida::lab {
namespace {

using light2d::Split;
using light2d::Tracer;

light2d::Settings settings_of(const Params& params, ivec2 size) {
  const auto asked = params.get<Light2dSettings>();
  return {.sampling = {size, asked.supersample, params[&render::Settings::Render::seed]},
          .depth = asked.depth,
          .split = asked.split,
          .queue_bytes = asked.queue_mb * 1'000'000};
}

class Light2d final : public Demo {
 public:
  explicit Light2d(const Device& device) : device_(device), tracer_(device) {}

  void reset(const DemoInput& input) override {
    const light2d::Settings settings = settings_of(input.params, input.size);
    if (Tracer::bytes(settings) > checked_bytes_) {
      require_memory(device_, Tracer::bytes(settings));
      checked_bytes_ = Tracer::bytes(settings);
    }
    tracer_.reset(light2d::scene_of(input.params), settings);
    size_ = input.size;
    stats_ = {};
  }

  render::Stats advance(double budget_ms, int max_samples) override {
    const Stopwatch watch;
    while (tracer_.samples() < max_samples) {
      // At most doubling, since the first estimates of a sample's cost are poor.
      const int done = tracer_.samples();
      const double affordable = done * (budget_ms - watch.ms()) / (stats_.render_ms + watch.ms() + 1e-6);
      if (affordable < 1 && done > stats_.samples) break;
      const int most = std::clamp(done, 1, std::min(max_samples - done, kLargestBatch));
      tracer_.add_samples(static_cast<int>(std::clamp<double>(affordable, 1, most)));
    }
    const double ms = watch.ms();
    stats_ = {.samples = tracer_.samples(),
              .rays = tracer_.rays(),
              .render_ms = stats_.render_ms + ms,
              .stages = {{"trace", ms}}};
    return stats_;
  }

  render::Picture picture() override { return {tracer_.picture(), size_}; }
  render::Stats stats() const override { return stats_; }

 private:
  /// A batch is summed in floats.
  static constexpr int kLargestBatch = 4096;

  Device device_;
  Tracer tracer_;
  double checked_bytes_ = 0;
  ivec2 size_{0};
  render::Stats stats_;
};

struct Probe {
  u32 pixel;
  vec3 expected;
};

std::vector<Probe> probe(const light2d::Scene& scene, const light2d::Settings& settings, int samples) {
  const light2d::Reference reference(scene);
  std::vector<Probe> probes(256);
  parallel_for(probes.size(), [&](std::size_t i) {
    const u32 pixel = hash32(1, i) % pixel_count(settings.sampling.size);
    probes[i] = {pixel, reference.pixel(settings.sampling, pixel, samples, settings.depth)};
  });
  return probes;
}

/// The tree follows the reference's own rays, so only a ray that grazes an edge may differ. Random choice
/// must agree on average, to within five standard errors.
Verdict judge(const std::vector<vec4>& picture, const std::vector<Probe>& probes, Split split) {
  double total = 1e-30;
  double absolute = 0;
  glm::dvec3 bias(0);
  glm::dvec3 variance(0);
  for (const auto& [pixel, expected] : probes) {
    const glm::dvec3 error = vec3(picture[pixel]) - expected;
    total += average(expected);
    absolute += average(abs(error));
    bias += error;
    variance += error * error;
  }
  double mean = 0;
  for (const vec4& pixel : picture) mean += average(pixel) / static_cast<double>(picture.size());
  const bool unbiased = all(lessThanEqual(abs(bias), 5.0 * sqrt(variance) + 0.002 * total));
  const bool right = std::isfinite(mean) && unbiased && (split == Split::kRandom || absolute <= 0.01 * total);
  return {right, mean, formatted("probes differ by {:.2g}%", 100 * absolute / total)};
}

void bench_light2d(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const auto asked = input.params[&Light2dSettings::bench_size];
  const int side = asked > 0 ? asked : device.is_cuda() ? 1024 : 32;
  const auto samples = input.params[&Light2dSettings::bench_samples];
  const light2d::Scene scene = light2d::scene_of(input.params);
  light2d::Settings settings = settings_of(input.params, ivec2(side));
  settings.split = Split::kLevels;
  Table table(device, input.params, sink);
  require_memory(device, Tracer::bytes(settings));
  require_memory(Device(), 16.0 * side * side);
  const std::vector<Probe> probes = probe(scene, settings, samples);
  Tracer tracer(device);
  const auto run = [&] {
    tracer.reset(scene, settings);
    return tracer.add_samples(samples);
  };
  const Trial trial{
      .check = [&] { return judge(download(device, tracer.picture()), probes, settings.split); },
      .rays = [&] { return tracer.rays(); }};
  const std::string work = formatted("{0}x{0}, {1}", side, counted(samples, "sample"));
  table.measure(device, "levels", RunsOn::kEither, work + ", the full tree, a launch a level", run, trial);
  settings.split = Split::kTree;
  table.measure(device, "tree", RunsOn::kEither, work + ", the queues move on chip", run, trial);
  settings.split = Split::kRandom;
  table.measure(device, "random", RunsOn::kEither, work + ", one ray, by Fresnel's odds", run, trial);
}

}  // namespace

const Fields<Light2dSettings>& Light2dSettings::fields() {
  static const Fields<Light2dSettings> fields = [] {
    using S = Light2dSettings;
    std::vector<std::string> names;
    for (const light2d::Preset& preset : light2d::presets()) names.push_back(preset.name);
    Declarations<S> d;
    d.choice(&S::preset, "light2d.preset", "Preset", names, "A scene that comes with Lucida.");
    d.text(&S::file, "light2d.file", "File", "A saved scene, shown in place of the preset.")
        .path_if([](std::string_view text) { return !text.empty(); });
    d.text(&S::scene, "light2d.scene", "Edited scene",
           "A scene as JSON text, shown in place of the file or preset.");
    d.choice(&S::split, "light2d.split", "At glass", {"levels", "tree", "random"},
             "Follow both the reflected and the refracted ray, through queues in memory (levels) or on chip "
             "(tree), or one of them at random.");
    d.number(&S::depth, "light2d.depth", "Depth", 0, light2d::kDeepest,
             "Reflections and refractions along a path.");
    d.toggle(&S::supersample, "light2d.supersample", "Supersample",
             "Start rays anywhere in a pixel, which smooths edges.");
    d.number(&S::queue_mb, "light2d.queue_mb", "Queue memory", 1, 16384,
             "Megabytes that the queues of 'levels' may take; more allows larger launches.");
    d.number(&S::bench_size, "light2d.bench_size", "Timed size", 0, 8192,
             "Width and height of the timed picture; 0 is 1024 on a GPU and 32 on the CPU.")
        .invalidates(Invalidates::kNothing);
    d.number(&S::bench_samples, "light2d.bench_samples", "Timed samples", 1, 4096,
             "Samples a pixel of the timed picture.")
        .invalidates(Invalidates::kNothing);
    return d.take();
  }();
  return fields;
}

DemoInfo light2d_demo() {
  return {
      .name = "light2d",
      .title = "Light in 2D",
      .explanation =
          "Each pixel gathers light from every direction of the plane. At glass a ray splits in two, which "
          "makes a branching recursion. The tree follows both halves with a queue for each level; random "
          "choice follows one and needs no memory. Both converge to the same picture.",
      .params = params_of<Light2dSettings>(),
      .create = [](const Device& device) { return std::make_unique<Light2d>(device); },
      .bench = bench_light2d};
}

}  // namespace lucida::lab
