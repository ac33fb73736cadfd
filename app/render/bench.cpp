#include "app/render/bench.h"

#include <algorithm>
#include <array>

#include <glm/matrix.hpp>

#include "app/base/wording.h"
#include "app/io/reading/load.h"
#include "app/render/device_scene.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"
#include "kernels/integrator/path_tracer.h"
#include "kernels/integrator/ray_benchmark.h"

namespace lucida::render {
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

VariantResult ray_result(std::string name, const Device& device, const kernels::RayMeasurement& measured) {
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
bool bench_rays(const DeviceScene& scene, const kernels::Camera& camera, ivec2 size, int runs,
                const ResultSink& sink) {
  std::vector<kernels::RayMeasurement> first;
  if (scene.accelerator().expects_better_trees()) {
    kernels::RayBenchmark benchmark(make_render_view(scene.view(), camera, size, {}, {}),
                                    scene.accelerator());
    while (first.size() < kRaySets.size()) first.push_back(benchmark.measure(runs));
    scene.accelerator().adopt_better_trees(true);
  }
  kernels::RayBenchmark benchmark(make_render_view(scene.view(), camera, size, {}, {}), scene.accelerator());
  std::vector<VariantResult> first_results;
  for (std::size_t set = 0; set < kRaySets.size(); ++set) {
    const kernels::RayMeasurement measured = benchmark.measure(runs);
    if (!sink(ray_result(kRaySets[set], scene.accelerator().device(), measured))) return false;
    if (first.empty()) continue;
    first_results.push_back(
        ray_result(formatted("{}-first-tree", kRaySets[set]), scene.accelerator().device(), first[set]));
    first_results.back().note = first[set].fingerprint == measured.fingerprint
                                    ? "every hit is the final tree's"
                                    : "some hits differ from the final tree's";
  }
  return std::ranges::all_of(first_results, sink);
}

/// Grey clay under a white sky, by the materials' sampling alone.
VariantResult measure_clay(const DeviceScene& scene, const kernels::Camera& camera, ivec2 size, int runs) {
  const Device& device = scene.accelerator().device();
  const int samples = device.is_cuda() ? 16 : 1;
  const kernels::IntegratorSettings settings{
      .max_bounces = 8, .light_sampling = false, .roulette = false, .clay = 0.7F};
  kernels::PathTracer tracer(device);
  kernels::BatchReport report;
  const double ms = median_ms(device, runs, [&] {
    tracer.start(make_render_view(scene.view(), camera, size, {.scale = vec3(1)}, settings),
                 scene.accelerator());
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
  scene::Scene scene;
  try {
    scene = load_scene(source, load_options(settings.scene));
  } catch (const Error& error) {
    return {.variant = "open", .device = device.id(), .note = error.what()};
  }
  const double load_ms = clock.ms();
  Renderer renderer(device);
  renderer.sync(scene, time_from(settings.scene));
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
  const std::size_t faces = scene.accelerator().geometry().faces().size;
  if (faces == 0)
    return {
        .variant = "memory", .device = scene.accelerator().device().id(), .note = "there are no triangles"};
  return {.variant = "memory",
          .device = scene.accelerator().device().id(),
          .status = Status::kOk,
          .value = static_cast<double>(bytes) / static_cast<double>(faces),
          .note = formatted("bytes a stored triangle; geometry and trees take {} bytes", bytes)};
}

/// Times an edit of one node and the sync that follows, for the object with the most triangles and for one
/// use of the most shared mesh. A first move builds the object a tree, unless it has one already.
bool bench_moves(DeviceScene& synced, int runs, const ResultSink& sink) {
  const Device& device = synced.accelerator().device();
  scene::Scene scene = synced.posed().scene();
  std::pair<std::size_t, Id<scene::Node>> largest;
  std::pair<std::size_t, Id<scene::Node>> most_shared;
  std::vector<std::size_t> uses(scene.meshes.end_index());
  scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    const auto* instance = std::get_if<scene::MeshInstance>(&node.content);
    if (instance == nullptr || !synced.posed().visible(id)) return;
    if (const std::size_t count = scene.meshes[instance->mesh].triangles.size(); count > largest.first)
      largest = {count, id};
    most_shared = std::max(most_shared, {++uses[instance->mesh.index], id});
  });
  if (largest.first == 0) return true;
  Id<scene::Node> moved = largest.second;
  const auto move = [&] {
    const glm::dvec4 step(0, 0.01F * synced.view().scene.radius, 0, 0);
    scene.nodes.edit(moved).pose.move += glm::dvec3(inverse(synced.posed().pose_frame(moved)) * step);
    synced.sync(scene, scene::Time(synced.posed().time()));
    device.synchronize();
  };
  const Stopwatch clock;
  move();
  const std::string what = "an object of " + counted(largest.first, "triangle");
  if (!sink(timed("first-move", device, clock.ms(), "one run, on " + what))) return false;
  if (!sink(timed("move", device, median_ms(device, runs, move), what))) return false;
  moved = most_shared.second;
  return most_shared.first == 1 || sink(timed("move-instance", device, median_ms(device, runs, move),
                                              formatted("one of {} uses of a mesh", most_shared.first)));
}

/// Times the step to an animation's next frame: keyframes, skins, morphs and refits.
VariantResult measure_pose(DeviceScene& synced, const Settings::Scene& settings, int runs) {
  const Device& device = synced.accelerator().device();
  const scene::Scene scene = synced.posed().scene();
  const double duration = duration_seconds(scene, settings.animation);
  scene::Time time{0, settings.animation};
  const double ms = median_ms(device, runs, [&] {
    time.seconds = duration > 0 ? std::fmod(time.seconds + 1 / settings.fps, duration) : 0;
    synced.sync(scene, time);
    device.synchronize();
  });
  return timed("pose", device, ms, "from one frame of the animation to the next");
}

}  // namespace

void bench_renderer(const Device& device, const scene::Scene& loaded, const Settings& settings, ivec2 size,
                    int runs, const ResultSink& sink) {
  const scene::Model* opened = loaded.models.find({0});
  const VariantResult opening =
      opened != nullptr
          ? measure_opening(device, opened->source, settings, size)
          : VariantResult{.variant = "open", .device = device.id(), .note = "the first model was deleted"};
  DeviceScene scene(device);
  scene.sync(loaded, time_from(settings.scene));
  const kernels::Camera camera = camera_from(settings.camera, loaded.origin);
  if (!bench_rays(scene, camera, size, runs, sink)) return;
  if (!sink(measure_clay(scene, camera, size, runs)) || !sink(opening)) return;
  if (device.is_cuda()) {
    const double ms = measure_hploc_build(scene.accelerator(), runs);
    if (!sink(timed("build", device, ms, "the first trees of all meshes, with their allocations"))) return;
    if (!sink(measure_memory(scene))) return;
  }
  if (bench_moves(scene, runs, sink) && has_clips(loaded)) sink(measure_pose(scene, settings.scene, runs));
}

}  // namespace lucida::render
