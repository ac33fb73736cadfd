#include <format>

#include "app/demos/pathtracer/pathtracer.h"
#include "app/demos/pathtracer/scene_params.h"
#include "kernels/exec/timer.h"
#include "kernels/render/path_tracer.h"
#include "kernels/render/ray_benchmark.h"

namespace lucida {
namespace {

using Status = VariantResult::Status;

VariantResult measure_rays(RayBenchmark& benchmark, std::string name, const Device& device, int runs) {
  const RayMeasurement measured = benchmark.measure(runs);
  if (measured.rays == 0)
    return {.variant = std::move(name), .device = device.id(), .note = "no rays are left"};
  return {.variant = std::move(name),
          .device = device.id(),
          .status = measured.correct ? Status::kOk : Status::kWrong,
          .value = measured.hit_share,
          .median_ms = measured.median_ms,
          .mrays_per_s = static_cast<double>(measured.rays) / measured.median_ms / 1e3,
          .note = std::format("{} rays; the value is the share that hit", measured.rays)};
}

/// Grey clay under a white sky, by the materials' sampling alone.
VariantResult measure_clay(const DeviceScene& scene, const Camera& camera, ivec2 size, int runs) {
  const Device& device = scene.device();
  const int samples = device.is_cuda() ? 16 : 1;
  const RenderSettings settings{.max_bounces = 8, .light_sampling = false, .roulette = false, .clay = 0.7F};
  PathTracer tracer(device);
  BatchReport report;
  const double ms = median_ms(device, runs, [&] {
    tracer.start(scene, camera, size, {.scale = vec3(1)}, settings);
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

}  // namespace

void bench_pathtracer(const Device& device, const DemoInput& input, const ResultSink& sink) {
  const DeviceScene scene(device, *input.scene);
  const Camera camera = camera_from(input.params);
  const auto runs = static_cast<int>(input.params.get_int("bench.runs"));
  {
    RayBenchmark benchmark(scene, camera, input.size);
    for (const char* name : {"camera", "bounce-1", "bounce-2"}) {
      if (!sink(measure_rays(benchmark, name, device, runs))) return;
    }
  }
  sink(measure_clay(scene, camera, input.size, runs));
}

}  // namespace lucida
