#include "app/engine/session.h"

#include <algorithm>
#include <cctype>

#include "app/demos/pathtracer/scene_params.h"
#include "app/demos/registry.h"
#include "app/image/image_io.h"

namespace lucida {
namespace {

bool is_environment(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension == ".hdr" || extension == ".exr" || extension == ".pfm";
}

void reset_group(Params& params, std::string_view prefix) {
  for (const ParamSpec& spec : params.specs()) {
    if (spec.key.starts_with(prefix)) params.reset(spec.key);
  }
}

bool same_values(const Params& a, const Params& b) {
  return std::ranges::all_of(a.specs(),
                             [&](const ParamSpec& spec) { return a.value(spec.key) == b.value(spec.key); });
}

float aspect(ivec2 size) { return static_cast<float>(size.x) / static_cast<float>(size.y); }

}  // namespace

Session::Session(Params params, const DemoInfo& demo, std::string device, std::string scene,
                 std::function<void()> wake)
    : params_(std::move(params)),
      demo_(&demo),
      device_(std::move(device)),
      first_source_(std::move(scene)),
      engine_(std::move(wake)) {}

void Session::open(std::string source) {
  problem_.clear();
  if (!is_environment(source)) return load(source, {}, true);
  loading_environment_ = source;
  environment_checker_.request([source = std::move(source)] {
    read_float_image(source);
    return source;
  });
}

std::string Session::loading() const {
  return scene_loader_.busy() ? loading_scene_ : environment_checker_.busy() ? loading_environment_ : "";
}

void Session::load(const std::string& source, const LoadOptions& options, bool replaces) {
  loading_scene_ = source;
  scene_loader_.request([=] {
    auto scene = std::make_shared<const Scene>(load_scene(source, options));
    return Loaded{scene, triangle_count(*scene), replaces};
  });
}

void Session::install(Loaded loaded) {
  Params params = params_;
  if (loaded.replaces) {
    reset_group(params, "camera.");
    reset_group(params, "scene.");
    params.clear_file_values();
  }
  apply_scene_defaults(*loaded.scene, aspect(size_), params);
  params_ = std::move(params);
  scene_ = std::move(loaded.scene);
  triangles_ = loaded.triangles;
  camera_choice_ = params_.value("scene.camera");
  if (!loaded.replaces) return;
  options_ = {};
  if (!demo_->uses_scene) demo_ = &demos().front();
}

void Session::set_camera(const Camera& camera) {
  params_.set("camera.eye", camera.eye);
  params_.set("camera.target", camera.target);
  params_.set("camera.up", camera.up);
}

void Session::reset_camera() {
  for (const char* key : {"camera.eye", "camera.target", "camera.up", "camera.fov"}) params_.reset(key);
  if (scene_) apply_scene_defaults(*scene_, aspect(size_), params_);
}

void Session::follow_scene_params() {
  if (!demo_->uses_scene) return;
  const LoadOptions wanted = load_options(params_);
  if (!scene_) {
    if (!first_source_ || scene_loader_.busy()) return;
    options_ = wanted;
    return load(*std::exchange(first_source_, std::nullopt), wanted, false);
  }
  if (wanted != options_ && !scene_loader_.busy()) {
    options_ = wanted;
    load(scene_->source, wanted, false);
  }
  if (const ParamValue choice = params_.value("scene.camera");
      std::exchange(camera_choice_, choice) != choice) {
    reset_camera();
  }
}

void Session::poll_loads() {
  if (std::optional<Loaded> loaded = scene_loader_.poll()) install(std::move(*loaded));
  if (const std::optional<std::string> path = environment_checker_.poll()) {
    params_.set("env.source", *path);
    if (!demo_->uses_scene) demo_ = &demos().front();
  }
}

std::optional<Edit> Session::submit_changes() {
  if (demo_->uses_scene && !scene_) return std::nullopt;
  Job job{demo_, device_, {params_, demo_->uses_scene ? scene_ : nullptr, size_}};
  const bool same_setting = job.demo == submitted_.demo && job.device == submitted_.device &&
                            job.input.scene == submitted_.input.scene &&
                            job.input.size == submitted_.input.size;
  if (same_setting && same_values(params_, submitted_.input.params)) return std::nullopt;
  const Invalidates stale =
      same_setting ? params_.changes_since(submitted_.input.params) : Invalidates::kScene;
  submitted_ = job;
  return Edit{engine_.submit(std::move(job)), stale};
}

std::optional<Edit> Session::update(ivec2 picture_size) {
  size_ = glm::max(picture_size, ivec2(1));
  try {
    poll_loads();
    follow_scene_params();
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
  return submit_changes();
}

}  // namespace lucida
