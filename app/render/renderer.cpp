#include "app/render/renderer.h"

#include <utility>

#include "app/render/background.h"
#include "app/render/change.h"
#include "app/render/device_scene.h"
#include "app/render/environment_source.h"
#include "app/render/film_pictures.h"
#include "app/render/scene_layers.h"
#include "app/render/shutter.h"
#include "app/render/tracer_settings.h"
#include "app/scene/pictures.h"
#include "kernels/core/error.h"
#include "kernels/exec/timer.h"
#include "kernels/integrator/matte_pass.h"
#include "kernels/integrator/object_query.h"
#include "kernels/integrator/path_tracer.h"

namespace lucida::render {

struct Renderer::State {
  explicit State(const Device& on) : device(on), tracer(on), pictures(on, tracer) {}

  /// Starts the picture again if sync() or configure() has made it stale.
  void start() {
    if (!stale) return;
    if (!device_scene || !environment_source) throw Error("the renderer needs a scene and settings first");
    device_scene->scale_file_lights(static_cast<float>(settings.render.file_lights));
    device_scene->sync(scene, time, kernels::Origin::kKeep);
    const kernels::Camera camera = camera_from(settings.camera, scene.origin);
    const kernels::RenderView opening = view(camera, size);
    kernels::PathTracer::SampleHook blur;
    if (const Shutter shutter(device_scene->posed(), settings); shutter.blurs() && !frame) {
      blur = [this, shutter, opening](u32 sample, kernels::RenderView& now) {
        now = sample_view(shutter, opening, sample);
      };
    }
    stats = {.build_ms = stats.build_ms};
    kernels::Accelerator& accelerator = device_scene->accelerator();
    kernels::RenderView film_view = opening;
    film_view.lens =
        pictures.start(settings, {camera, opening, device_scene->view().origin, &accelerator}, frame, change);
    if (frame) {
      tracer.start_frame(film_view, accelerator);
    } else {
      tracer.start(film_view, accelerator, std::move(blur));
    }
    stale = planned = false;
    change = Change::kNothing;
  }

  void configure(const Settings& to, ivec2 pixels, std::optional<FrameQuality> quality) {
    if (const EnvironmentSource source(to.env); source != environment_source) {
      const std::shared_ptr<const ImageF> array = find_radiance(scene, to.env.source);
      environment = array ? kernels::EnvironmentMap(device, *array) : source.load(device);
      environment_source = source;
    }
    environment.blur(static_cast<float>(to.background.blur));
    if (to.background.source != settings.background.source ||
        to.render.transparent != settings.render.transparent)
      pictures.set_plate(load_plate(to, find_radiance(scene, to.background.source).get()));
    const Change changed = change_between(settings, to);
    stale |= changed != Change::kNothing || pixels != size || frame || quality ||
             (needs_aovs(to) && tracer.aovs().empty());
    change = std::max(change, changed);
    settings = to;
    size = pixels;
    frame = quality;
    if (device_scene) start();
  }

  kernels::RenderView view(const kernels::Camera& camera, ivec2 pixels) const {
    return make_render_view(device_scene->view(), camera, pixels,
                            environment.view(static_cast<float>(settings.env.strength),
                                             static_cast<float>(settings.env.rotation)),
                            integrator_settings(settings, scene.origin));
  }

  /// The scene as the shutter opens, which is what queries ask about.
  kernels::RenderView opening_view(ivec2 pixels) {
    start();
    device_scene->sync(scene, time, kernels::Origin::kKeep);
    return view(camera_from(settings.camera, scene.origin), pixels);
  }

  /// The scene at the moment of the sample that has this number in the whole picture.
  kernels::RenderView sample_view(const Shutter& shutter, const kernels::RenderView& opening, u32 sample) {
    device_scene->sync(scene, shutter.moment(sample), kernels::Origin::kKeep);
    kernels::RenderView now = view(shutter.camera(device_scene->posed()), size);
    // The fog and the ground stay where they were.
    now.scene.centre = opening.scene.centre;
    now.scene.radius = opening.scene.radius;
    now.settings = opening.settings;
    return now;
  }

  std::optional<Pick> cast(const kernels::RenderView& at, const Ray& ray, bool cull) {
    const std::optional<kernels::ObjectHit> hit =
        query.cast(at, device_scene->accelerator(), device_scene->ids(), ray, cull);
    if (!hit) return std::nullopt;
    return Pick{{hit->id},
                hit->position + device_scene->view().origin,
                hit->normal,
                hit->distance,
                hit->shading_normal};
  }

  Device device;
  scene::Scene scene;
  scene::Time time;
  std::unique_ptr<DeviceScene> device_scene;
  kernels::ObjectQuery query;
  kernels::SurfaceLayers layers;
  Settings settings;
  ivec2 size{0};
  /// None for a still.
  std::optional<FrameQuality> frame;
  std::optional<EnvironmentSource> environment_source;
  kernels::EnvironmentMap environment;
  kernels::PathTracer tracer;
  FilmPictures pictures;
  Stats stats;
  /// The film's samples are of another picture.
  bool stale = true;
  bool planned = false;
  /// Since the last start.
  Change change = Change::kScene;
};

Renderer::Renderer(const Device& device) : state_(std::make_unique<State>(device)) {}
Renderer::~Renderer() = default;

void Renderer::sync(const scene::Scene& scene, const scene::Time& time) {
  State& s = *state_;
  const Change change = !s.device_scene ? Change::kScene
                                        : std::max(change_between(s.scene, scene),
                                                   time == s.time ? Change::kNothing : Change::kPose);
  if (change == Change::kNothing) return;
  s.stale = true;
  s.change = std::max(s.change, change);
  const bool uploads = !s.device_scene || scene.meshes != s.scene.meshes;
  const Stopwatch clock;
  // Taken out meanwhile, so that a failure leaves nothing half changed.
  std::unique_ptr<DeviceScene> synced = std::move(s.device_scene);
  try {
    if (synced) synced->sync(scene, time);
  } catch (const OutOfMemory&) {
    synced.reset();  // the new scene may fit once all of the old one has gone
  }
  if (!synced) (synced = std::make_unique<DeviceScene>(s.device))->sync(scene, time);
  s.device.synchronize();
  s.device_scene = std::move(synced);
  s.scene = scene;
  s.time = time;
  if (uploads) s.stats.build_ms = clock.ms();
}

void Renderer::drop_scene() {
  state_->device.synchronize();
  state_->device_scene.reset();
  state_->scene = {};
  state_->stale = true;
}

void Renderer::configure(const Settings& settings, ivec2 size) { state_->configure(settings, size, {}); }

void Renderer::begin_still(bool crowded) {
  state_->tracer.set_crowded(crowded);
  state_->stale = true;
  if (state_->device_scene) state_->device_scene->unbake_moved_objects();
}

void Renderer::configure_frame(const Settings& settings, ivec2 size, FrameQuality quality) {
  if (!joins_frames(settings)) throw UsageError("frames need a denoiser and the colour pass");
  state_->configure(settings, size, quality);
}

Stats Renderer::advance(double budget_ms, int max_samples) {
  State& s = *state_;
  s.start();
  s.tracer.set_memory(queue_memory(s.settings, s.size));
  const Stopwatch clock;
  if (!std::exchange(s.planned, true)) s.pictures.plan();
  const kernels::BatchReport report = s.tracer.advance(budget_ms, s.frame ? 1 : max_samples);
  const double ms = clock.ms();
  s.stats.rays += report.rays;
  s.stats.nonfinite_samples += report.nonfinite_samples;
  s.stats.render_ms += ms;
  s.stats.stages = {{"paths", ms - report.photon_ms}};
  if (s.device.is_cuda()) {
    s.stats.stages = {{"generate", report.generate_ms}, {"trace", report.trace_ms},
                      {"shade", report.shade_ms},       {"shadows", report.shadow_ms},
                      {"tail", report.tail_ms},         {"film", report.film_ms}};
  }
  if (report.photon_ms > 0) s.stats.stages.push_back({"photons", report.photon_ms});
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

std::optional<Renderer::Pick> Renderer::pick(vec2 pixel) {
  const kernels::RenderView view = state_->opening_view(state_->size);
  return state_->cast(view, view.lens.pinhole_ray(pixel), true);
}

std::optional<Renderer::Pick> Renderer::cast(vec3 origin, vec3 direction) {
  const kernels::RenderView view = state_->opening_view(state_->size);
  const Ray ray{origin - state_->device_scene->view().origin, kInfinity, kernels::unit_or_zero(direction), 0};
  return is_finite(ray.origin) && ray.direction != vec3(0) ? state_->cast(view, ray, false) : std::nullopt;
}

View<const u32> Renderer::node_ids(ivec2 size) {
  const kernels::RenderView view = state_->opening_view(size);
  return state_->query.id_layer(view, state_->device_scene->accelerator(), state_->device_scene->ids());
}

kernels::IdMattes Renderer::mattes(std::span<const kernels::MatteIds> nodes, const kernels::MatteIds& ground,
                                   const Progress& progress) {
  constexpr int kMostSamples = 1024;
  State& s = *state_;
  const kernels::RenderView opening = s.opening_view(s.size);
  const Shutter shutter(s.device_scene->posed(), s.settings);
  const auto scene_for = [&](u32 sample) -> kernels::MatteScene {
    progress.check_cancelled();
    kernels::RenderView view = opening;
    if (shutter.blurs()) {
      view = sample == kNone ? s.opening_view(s.size)
                             : s.sample_view(shutter, opening, opening.settings.first_sample + sample);
    }
    return {view, &s.device_scene->accelerator(), s.device_scene->ids()};
  };
  std::vector<kernels::MatteIds> panels;
  for (const Id<scene::Node> node : s.device_scene->panel_nodes()) panels.push_back(nodes[node.index]);
  return kernels::trace_mattes({nodes, panels, ground,
                                normalize(s.settings.camera.target - s.settings.camera.eye),
                                static_cast<u32>(std::min(s.tracer.samples(), kMostSamples)), scene_for});
}

void Renderer::trace_layers(const LayerRequest& request) {
  State& s = *state_;
  const kernels::RenderView opening = s.opening_view(s.size);
  trace_scene_layers(s.layers, *s.device_scene, opening, camera_from(s.settings.camera, s.scene.origin),
                     request);
}

std::vector<std::byte> Renderer::save() const {
  state_->start();
  return state_->tracer.save();
}

void Renderer::resume(std::span<const std::byte> state) {
  state_->start();
  state_->tracer.resume(state);
}

}  // namespace lucida::render
