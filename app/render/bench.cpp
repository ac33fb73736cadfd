#include "app/render/bench.h"

#include <algorithm>
#include <array>

#include "app/base/wording.h"
#include "app/io/reading/load.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"
#include "kernels/integrator/device_scene.h"
#include "kernels/integrator/path_tracer.h"
#include "kernels/integrator/ray_benchmark.h"

namespace lucida {
namespace {

using Status = VariantResult::Status;

constexpr std::array kRaySets{"camera", "bounce-1", "bounce-2"};

VariantResult timed(std::string name, const Device& device, double ms, std::string note) {
  return {.variant = std::move(name),
          .device = device.id(),
          .status = Status::kOk,
          .median_ms = ms,
          .note = std::move(note)};
}

VariantResult ray_result(std::string name, const Device& device, const RayMeasurement& measured) {
  if (measured.rays == 0)
    return {.variant = std::move(name), .device = device.id(), .note = "no rays are left"};
  return {.variant = std::move(name),
          .device = device.id(),
          .status = measured.correct ? Status::kOk : Status::kWrong,
          .value = measured.hit_share,
          .median_ms = measured.median_ms,
          .mrays_per_s = static_cast<double>(measured.rays) / measured.median_ms / 1e3,
          .note = counted(measured.rays, "ray") + "; the value is the share that hit"};
}

/// The rays of the final trees, and on a GPU also those of the first ones.
bool bench_rays(const DeviceScene& scene, const Camera& camera, ivec2 size, int runs,
                const ResultSink& sink) {
  std::vector<RayMeasurement> first;
  if (scene.accelerator().expects_better_trees()) {
    RayBenchmark benchmark(scene.view(camera, size, {}, {}), scene.accelerator());
    while (first.size() < kRaySets.size()) first.push_back(benchmark.measure(runs));
    scene.accelerator().adopt_better_trees(true);
  }
  RayBenchmark benchmark(scene.view(camera, size, {}, {}), scene.accelerator());
  std::vector<VariantResult> first_results;
  for (std::size_t set = 0; set < kRaySets.size(); ++set) {
    const RayMeasurement measured = benchmark.measure(runs);
    if (!sink(ray_result(kRaySets[set], scene.device(), measured))) return false;
    if (first.empty()) continue;
    first_results.push_back(
        ray_result(formatted("{}-first-tree", kRaySets[set]), scene.device(), first[set]));
    first_results.back().note = first[set].fingerprint == measured.fingerprint
                                    ? "every hit is the final tree's"
                                    : "some hits differ from the final tree's";
  }
  return std::ranges::all_of(first_results, sink);
}

/// Grey clay under a white sky, by the materials' sampling alone.
VariantResult measure_clay(const DeviceScene& scene, const Camera& camera, ivec2 size, int runs) {
  const Device& device = scene.device();
  const int samples = device.is_cuda() ? 16 : 1;
  const IntegratorSettings settings{
      .max_bounces = 8, .light_sampling = false, .roulette = false, .clay = 0.7F};
  PathTracer tracer(device);
  BatchReport report;
  const double ms = median_ms(device, runs, [&] {
    tracer.start(scene.view(camera, size, {.scale = vec3(1)}, settings), scene.accelerator());
    report = tracer.advance(kInfinity, samples);
  });
  double sum = 0;
  for (const vec4 pixel : download(device, tracer.film())) sum += pixel.y;
  const double mean = sum / static_cast<double>(tracer.film().size);
  return {.variant = "clay",
          .device = device.id(),
          .status = report.nonfinite_samples == 0 && mean >= 0 && mean <= 1 ? Status::kOk : Status::kWrong,
          .value = mean,
          .median_ms = ms / samples,
          .mrays_per_s = static_cast<double>(report.rays) / ms / 1e3,
          .note = "time for one sample a pixel; the value is the mean radiance"};
}

/// From the file to a whole picture. It runs once, and first, so that it pays for all that a process sets up
/// on first use.
VariantResult measure_opening(const Device& device, const std::string& source, const Settings& settings,
                              ivec2 size) {
  const Stopwatch clock;
  std::shared_ptr<const Scene> scene;
  try {
    scene = std::make_shared<const Scene>(load_scene(source, load_options(settings.scene)));
  } catch (const Error& error) {
    return {.variant = "open", .device = device.id(), .note = error.what()};
  }
  const double load_ms = clock.ms();
  Renderer renderer(device);
  renderer.sync(scene);
  renderer.configure(settings, size);
  const double ready_ms = clock.ms();
  while (renderer.stats().samples < 1) renderer.advance(kInfinity, 1);
  renderer.picture();
  device.synchronize();
  const double ms = clock.ms();
  return timed(
      "open", device, ms,
      formatted("one run: {:.0f} ms to read, {:.0f} to upload and build, {:.0f} for the first sample",
                load_ms, ready_ms - load_ms, ms - ready_ms));
}

VariantResult measure_memory(const DeviceScene& scene) {
  const std::size_t bytes = scene.accelerator().bytes();
  const std::size_t faces = scene.accelerator().faces().size;
  if (faces == 0)
    return {.variant = "memory", .device = scene.device().id(), .note = "there are no triangles"};
  return {.variant = "memory",
          .device = scene.device().id(),
          .status = Status::kOk,
          .value = static_cast<double>(bytes) / static_cast<double>(faces),
          .note = formatted("bytes a stored triangle; geometry and trees take {} bytes", bytes)};
}

/// Moves the object with the most triangles. Its first move builds it a tree, unless it has one already.
void bench_moves(DeviceScene& scene, const SceneData& data, Arrangement arrangement, int runs,
                 const ResultSink& sink) {
  if (arrangement.instances.empty()) return;
  const auto triangles = [&](const SceneInstance& instance) {
    return data.meshes[instance.mesh].triangles.size();
  };
  SceneInstance& moved = *std::ranges::max_element(arrangement.instances, {}, triangles);
  const auto move = [&] {
    moved.transform[3].y += 0.01F * scene.radius();
    scene.rearrange(arrangement);
    scene.device().synchronize();
  };
  const Stopwatch clock;
  move();
  const std::string what = "an object of " + counted(triangles(moved), "triangle");
  if (!sink(timed("first-move", scene.device(), clock.ms(), "one run, on " + what))) return;
  sink(timed("move", scene.device(), median_ms(scene.device(), runs, move), what));
}

}  // namespace

void bench_renderer(const Device& device, const Scene& loaded, const Arrangement* edited,
                    const Settings& settings, ivec2 size, int runs, const ResultSink& sink) {
  const VariantResult opening = measure_opening(device, loaded.source, settings, size);
  const Arrangement& arrangement = edited != nullptr ? *edited : loaded;
  DeviceScene scene(device, loaded, arrangement);
  const Camera camera = camera_from(settings.camera);
  if (!bench_rays(scene, camera, size, runs, sink)) return;
  if (!sink(measure_clay(scene, camera, size, runs)) || !sink(opening)) return;
  if (device.is_cuda()) {
    const double ms = measure_quick_build(scene.accelerator(), runs);
    if (!sink(timed("build", device, ms, "the first trees of all meshes, with their allocations"))) return;
    if (!sink(measure_memory(scene))) return;
  }
  bench_moves(scene, loaded, arrangement, runs, sink);
}

}  // namespace lucida
