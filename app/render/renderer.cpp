#include "app/render/renderer.h"

#include "app/render/environment_source.h"
#include "app/render/film_pictures.h"
#include "app/scene/scene.h"
#include "kernels/core/error.h"
#include "kernels/exec/timer.h"
#include "kernels/integrator/device_scene.h"
#include "kernels/integrator/path_tracer.h"

namespace lucida {
namespace {

/// Adaptive sampling gives pixels different counts, which only the AOVs record.
bool needs_aovs(const Settings& settings) {
  return pictures_need_aovs(settings) || settings.render.noise_threshold > 0;
}

/// True if they differ in no more than the camera and the choice of random numbers.
bool same_light(Settings before, const Settings& after) {
  before.camera = after.camera;
  before.render.seed = after.render.seed;
  before.render.first_sample = after.render.first_sample;
  return invalidated(before, after) < Invalidates::kAccumulation;
}

IntegratorSettings integrator_settings(const Settings& settings) {
  const Settings::Render& render = settings.render;
  const auto clamp = static_cast<float>(render.clamp);
  const auto density = static_cast<float>(settings.fog.density);
  const vec3 albedo = settings.fog.albedo;
  return {.seed = render.seed,
          .first_sample = static_cast<u32>(render.first_sample),
          .sampler = render.sampler,
          .max_bounces = render.max_bounces,
          .light_sampling = render.light_sampling,
          .roulette = render.roulette,
          .multiscatter = render.multiscatter,
          .clamp = clamp > 0 ? clamp : kInfinity,
          .clay = static_cast<float>(render.clay),
          .aovs = needs_aovs(settings),
          .noise_threshold = static_cast<float>(render.noise_threshold),
          .transparent = render.transparent,
          .path_guiding = render.guiding,
          .ground = {settings.ground.mode, static_cast<float>(settings.ground.height), settings.ground.color},
          .fog = {density * (1.0F - albedo), density * albedo, static_cast<float>(settings.fog.anisotropy)}};
}

}  // namespace

struct Renderer::State {
  explicit State(const Device& on) : device(on), tracer(on), pictures(on, tracer) {}

  /// Starts the picture again if sync() or configure() has made it stale.
  void start() {
    if (!stale) return;
    if (!device_scene || !environment_source) throw Error("the renderer needs a scene and settings first");
    const Camera camera = camera_from(settings.camera);
    stats = {.build_ms = stats.build_ms};
    tracer.start(device_scene->view(camera, size,
                                    environment.view(static_cast<float>(settings.env.strength),
                                                     static_cast<float>(settings.env.rotation)),
                                    integrator_settings(settings)),
                 device_scene->accelerator());
    pictures.start(device_scene->view(camera, size, {}, {}), device_scene->accelerator(), camera, size,
                   !relit);
    stale = relit = false;
  }

  Device device;
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const Arrangement> arrangement;
  std::unique_ptr<DeviceScene> device_scene;
  Settings settings;
  ivec2 size{0};
  std::optional<EnvironmentSource> environment_source;
  EnvironmentMap environment;
  PathTracer tracer;
  FilmPictures pictures;
  Stats stats;
  /// The film's samples are of another picture.
  bool stale = true;
  /// More than the view has changed, so earlier views cannot help the denoiser.
  bool relit = true;
};

Renderer::Renderer(const Device& device) : state_(std::make_unique<State>(device)) {}
Renderer::~Renderer() = default;

void Renderer::sync(std::shared_ptr<const Scene> scene, std::shared_ptr<const Arrangement> arrangement) {
  State& s = *state_;
  if (scene == s.scene && arrangement == s.arrangement) return;
  s.stale = s.relit = true;
  const Arrangement& arranged = arrangement ? *arrangement : *scene;
  if (scene == s.scene) {
    s.device_scene->rearrange(arranged);
  } else {
    const Stopwatch clock;
    s.device_scene = std::make_unique<DeviceScene>(s.device, *scene, arranged);
    s.stats.build_ms = clock.ms();
  }
  s.scene = std::move(scene);
  s.arrangement = std::move(arrangement);
}

void Renderer::configure(const Settings& settings, ivec2 size) {
  State& s = *state_;
  if (const EnvironmentSource source(settings.env); source != s.environment_source) {
    s.environment = source.load(s.device);
    s.environment_source = source;
  }
  s.stale |= size != s.size || invalidated(s.settings, settings) >= Invalidates::kAccumulation ||
             (needs_aovs(settings) && s.tracer.aovs().empty());
  s.relit |= !same_light(s.settings, settings);
  s.settings = settings;
  s.size = size;
  if (s.device_scene) s.start();
}

Stats Renderer::advance(double budget_ms, int max_samples) {
  State& s = *state_;
  s.start();
  const Stopwatch clock;
  const BatchReport report = s.tracer.advance(budget_ms, max_samples);
  const double ms = clock.ms();
  s.stats.rays += report.rays;
  s.stats.nonfinite_samples += report.nonfinite_samples;
  s.stats.render_ms += ms;
  s.stats.stages = {{"paths", ms}};
  if (s.device.is_cuda()) {
    s.stats.stages = {{"generate", report.generate_ms},
                      {"trace", report.trace_ms},
                      {"shade", report.shade_ms},
                      {"shadows", report.shadow_ms},
                      {"film", report.film_ms}};
  }
  return stats();
}

Stats Renderer::stats() const {
  const State& s = *state_;
  if (s.stale) return {.build_ms = s.stats.build_ms};
  Stats totals = s.stats;
  totals.samples = s.tracer.samples();
  totals.converged = s.tracer.converged();
  return totals;
}

Picture Renderer::picture() { return layer(state_->settings.view.pass); }

Picture Renderer::final_picture(Progress* progress) {
  state_->start();
  return state_->pictures.finished(state_->settings, progress);
}

Picture Renderer::layer(Aov aov) {
  state_->start();
  Settings shown = state_->settings;
  shown.view.pass = aov;
  if (needs_aovs(shown) && state_->tracer.aovs().empty())
    throw UsageError("this layer is kept only with render.layers on");
  return state_->pictures.live(shown);
}

std::vector<std::byte> Renderer::save() const {
  state_->start();
  return state_->tracer.save();
}

void Renderer::resume(std::span<const std::byte> state) {
  state_->start();
  state_->tracer.resume(state);
}

}  // namespace lucida
