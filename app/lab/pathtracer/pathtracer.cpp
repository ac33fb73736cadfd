#include "app/lab/pathtracer/pathtracer.h"

#include "app/lab/pathtracer/environment_source.h"
#include "app/lab/pathtracer/film_pictures.h"
#include "app/lab/pathtracer/scene_params.h"
#include "kernels/exec/timer.h"
#include "kernels/integrator/path_tracer.h"

namespace lucida {
namespace {

/// Adaptive sampling gives pixels different counts, which only the guides record.
bool needs_guides(const Params& params) {
  return pictures_need_guides(params) || params.get_float("render.noise_threshold") > 0;
}

/// True if they differ in no more than the camera and the choice of random numbers.
bool same_light(Params before, const Params& after) {
  for (const ParamSpec& spec : after.specs()) {
    if (spec.key.starts_with("camera.") || spec.key == "render.seed" || spec.key == "render.first_sample") {
      before.set(spec.key, after.value(spec.key));
    }
  }
  return after.changes_since(before) < Invalidates::kAccumulation;
}

RenderSettings settings_from(const Params& params) {
  const float clamp = params.get_float("render.clamp");

  const float density = params.get_float("fog.density");
  const vec3 albedo = params.get_vec3("fog.albedo");
  return {.seed = static_cast<u32>(params.get_int("render.seed")),
          .first_sample = static_cast<u32>(params.get_int("render.first_sample")),
          .sampler = static_cast<SamplerKind>(params.get_choice("render.sampler")),
          .max_bounces = static_cast<int>(params.get_int("render.max_bounces")),
          .light_sampling = params.get_bool("render.light_sampling"),
          .roulette = params.get_bool("render.roulette"),
          .multiscatter = params.get_bool("render.multiscatter"),
          .clamp = clamp > 0 ? clamp : kInfinity,
          .clay = params.get_float("render.clay"),
          .guides = needs_guides(params),
          .noise_threshold = params.get_float("render.noise_threshold"),
          .transparent = params.get_bool("render.transparent"),
          .path_guiding = params.get_bool("render.guiding"),
          .ground = {static_cast<Ground::Mode>(params.get_choice("ground.mode")),
                     params.get_float("ground.height"), params.get_vec3("ground.color")},
          .fog = {density * (1.0F - albedo), density * albedo, params.get_float("fog.anisotropy")}};
}

class PathTracerDemo final : public Demo {
 public:
  explicit PathTracerDemo(const Device& device)
      : device_(device), tracer_(device), pictures_(device, tracer_) {}

  void reset(const DemoInput& input) override {
    const Params& params = input.params;
    if (const EnvironmentSource source(params); source != environment_source_) {
      environment_ = source.load(device_);
      environment_source_ = source;
    }
    const bool same_scene = input.scene == input_.scene && input.arrangement == input_.arrangement;
    if (!same_scene) upload(input);
    const bool only_moved = same_scene && same_light(input_.params, params);
    input_ = input;
    start(only_moved);
  }

  void adjust(const Params& params) override {
    input_.params = params;
    if (needs_guides(params) && tracer_.guides().empty()) start(true);
  }

  void advance(double budget_ms, int max_samples) override {
    const Stopwatch clock;
    const BatchReport report = tracer_.advance(budget_ms, max_samples);
    const double ms = clock.ms();
    stats_.rays += report.rays;
    stats_.nonfinite_samples += report.nonfinite_samples;
    stats_.render_ms += ms;
    stats_.stages = {{"paths", ms}};
    if (!device_.is_cuda()) return;
    stats_.stages = {{"generate", report.generate_ms},
                     {"trace", report.trace_ms},
                     {"shade", report.shade_ms},
                     {"shadows", report.shadow_ms},
                     {"film", report.film_ms}};
  }

  Picture picture() const override { return pictures_.live(input_.params); }
  Picture final_picture(Progress* progress) const override {
    return pictures_.finished(input_.params, progress);
  }

  DemoStats stats() const override {
    DemoStats stats = stats_;
    stats.samples = tracer_.samples();
    stats.converged = tracer_.converged();
    return stats;
  }

  std::vector<std::byte> save() const override { return tracer_.save(); }
  void resume(std::span<const std::byte> state) override { tracer_.resume(state); }

 private:
  void upload(const DemoInput& input) {
    const Arrangement* arrangement = input.arrangement ? input.arrangement.get() : input.scene.get();
    if (input.scene == input_.scene) return device_scene_->rearrange(*arrangement);
    const Stopwatch clock;
    device_scene_ = std::make_unique<DeviceScene>(device_, *input.scene, *arrangement);
    stats_.build_ms = clock.ms();
  }

  void start(bool only_moved) {
    const Params& params = input_.params;
    const Camera camera = camera_from(params);
    stats_ = {.build_ms = stats_.build_ms};
    tracer_.start(device_scene_->view(
                      camera, input_.size,
                      environment_.view(params.get_float("env.strength"), params.get_float("env.rotation")),
                      settings_from(params)),
                  device_scene_->accelerator());
    pictures_.start(*device_scene_, camera, input_.size, only_moved);
  }

  Device device_;
  DemoInput input_;
  std::unique_ptr<DeviceScene> device_scene_;
  std::optional<EnvironmentSource> environment_source_;
  EnvironmentMap environment_;
  PathTracer tracer_;
  DemoStats stats_;
  mutable FilmPictures pictures_;
};

}  // namespace

DemoInfo pathtracer_demo() {
  return {.name = "pathtracer",
          .title = "Path tracer",
          .explanation =
              "Follows light backwards from the camera, one random path a pixel at a time, and averages the "
              "paths into a physically correct picture.",
          .params = pathtracer_params(),
          .uses_scene = true,
          .create = [](const Device& device) { return std::make_unique<PathTracerDemo>(device); },
          .bench = bench_pathtracer};
}

}  // namespace lucida
