#include "app/python/core/frame_renderer.h"

#include "app/base/wording.h"
#include "app/batch/matte_names.h"
#include "app/python/core/edited_scene.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/format.h"
#include "kernels/denoise/oidn_library.h"
#include "kernels/layers/film_layers.h"

namespace lucida::python {
namespace {

/// Short enough for Ctrl-C and a progress bar.
constexpr double kStepMs = 100;

void check_layers(const std::set<std::string>& layers) {
  std::string known;
  for (const std::string& name : layer_names()) add_to_list(known, name);
  for (const std::string& name : layers) {
    if (std::ranges::count(layer_names(), name) == 0)
      throw UsageError(formatted("there is no layer '{}': choose among {}", name, known));
  }
}

}  // namespace

const std::vector<std::string>& layer_names() {
  static const std::vector<std::string> names = {"albedo",    "normal",      "depth",       "position",
                                                 "object_id", "instance_id", "material_id", "flow"};
  return names;
}

FrameRenderer::FrameRenderer(const Device& device)
    : device_(device),
      renderer_(device),
      memory_(make_on<FrameMemory>(device, device)),
      darkroom_(make_on<Darkroom>(device)) {}

void FrameRenderer::start(FrameJob job) {
  check_layers(job.layers);
  job_ = std::move(job);
  project::Document& document = job_.document;
  if (job_.part) batch::check_part(document.params);
  duration_seconds(document.scene, document.params[&render::Settings::Scene::animation]);
  document.params = settled_params(document, posed_);

  render::Settings settings = render::settings_from(batch::without_costly_setup(
      batch::sampling_params(document.params, job_.part), device_, document.scene, document.size));
  settings.render.layers |= wants("albedo");
  if (settings.render.denoise == render::Denoise::kOidn) {
    [[maybe_unused]] static const kernels::OidnLibrary installed;
  }
  renderer_.begin_still(job_.crowded);
  renderer_.sync(document.scene, render::time_from(settings.scene));
  renderer_.configure(settings, document.size);
  limits_ = batch::Limits(renderer_, document.params);
  clock_ = {};
  goal_ = 0;
}

double FrameRenderer::advance() {
  render::Stats stats = renderer_.stats();
  if (stats.samples >= goal_) {
    // A picture must end on a whole sample, so under a time limit it takes on only what fits in a step.
    const double ms = clock_.ms();
    const double affordable = std::min(kStepMs, limits_.ms - ms) * stats.samples / std::max(ms, 1e-3);
    const double left = limits_.samples - stats.samples;
    goal_ =
        stats.samples + static_cast<int>(limits_.ms < kInfinity ? std::clamp(affordable, 1.0, left) : left);
  }
  stats = renderer_.advance(kStepMs, goal_);
  const bool whole = stats.samples >= goal_ || stats.converged;
  return std::min(limits_.share(stats, clock_.ms()), whole ? 1 : 0.999);
}

Frame FrameRenderer::finish(Progress& progress) {
  const Params& params = job_.document.params;
  Frame frame{
      .document = job_.document, .part = job_.part, .stats = renderer_.stats(), .darkroom = darkroom_};
  frame.covered_samples = frame.stats.converged ? limits_.samples : frame.stats.samples;
  if (params[&render::Settings::Render::layers]) {
    const bool grounded = params[&render::Settings::Ground::mode] != kernels::Ground::Mode::kOff;
    const batch::MatteNames names = batch::matte_names(job_.document.scene, grounded);
    frame.compositing = std::make_shared<const batch::Compositing>(
        renderer_.mattes(names.nodes, names.ground, progress), names.manifests);
  }
  trace_layers(frame);
  keep_picture(renderer_.final_picture(&progress), frame);
  // So a borrower may read the layers on any stream.
  device_.synchronize();
  return frame;
}

void FrameRenderer::keep_picture(const render::Picture& picture, Frame& frame) {
  const auto floats = [&](int channels) {
    return Layer(memory_, picture.size, channels, Layer::Type::kFloat);
  };
  frame.picture = picture;
  frame.film = floats(4);
  copy(device_, frame.film.view<vec4>(), picture.pixels);
  frame.picture.pixels = frame.film.view<const vec4>();
  frame.picture.aovs = {};
  if (batch::layers_to_write(picture, frame.document.params, frame.part) != batch::Layers::kOff) {
    frame.aovs = floats(sizeof(kernels::Aovs) / sizeof(float));
    copy(device_, frame.aovs.view<kernels::Aovs>(), picture.aovs);
    frame.picture.aovs = frame.aovs.view<const kernels::Aovs>();
  }
  const Layer& color = frame.layers["color"] = floats(4);
  kernels::write_color(device_, picture.pixels, picture.transparent, fitted_plate(picture),
                       color.view<vec4>().data);
  if (wants("albedo"))
    write_albedo(device_, picture.aovs, (frame.layers["albedo"] = floats(3)).view<vec3>().data);
}

void FrameRenderer::trace_layers(Frame& frame) {
  render::LayerRequest request;
  const auto add = [&]<class T>(const char* name, T*& data) {
    if (!wants(name)) return;
    const Layer::Type type = std::is_same_v<T, int> ? Layer::Type::kInt : Layer::Type::kFloat;
    const Layer& layer = frame.layers[name] = Layer(memory_, job_.document.size, sizeof(T) / 4, type);
    data = layer.view<T>().data;
  };
  add("depth", request.layers.depth);
  add("position", request.layers.position);
  add("normal", request.layers.normal);
  add("object_id", request.layers.object_id);
  add("instance_id", request.layers.instance_id);
  add("material_id", request.layers.material_id);
  add("flow", request.layers.flow);
  if (request.layers == kernels::LayerViews()) return;
  if (wants("flow")) {
    const project::Document& other = job_.other ? *job_.other : job_.document;
    request.other_camera =
        render::camera_from(settled_params(other, other_posed_), job_.document.scene.origin);
    other_posed_.update(other.scene, render::time_from(other.params));
    request.other = &other_posed_;
  }
  renderer_.trace_layers(request);
}

const vec4* FrameRenderer::fitted_plate(const render::Picture& picture) {
  if (!picture.plate) return nullptr;
  if (picture.plate != plate_ || picture.size != plate_size_) {
    plate_.reset();
    plate_pixels_.reserve(device_, picture.pixels.size);
    plate_pixels_.upload(picture.plate->fitted(picture.size).pixels);
    plate_ = picture.plate;
    plate_size_ = picture.size;
  }
  return plate_pixels_.data();
}

}  // namespace lucida::python
