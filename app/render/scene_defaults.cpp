#include "app/render/scene_defaults.h"

#include "app/base/wording.h"
#include "app/render/looks.h"
#include "app/render/scene_guesses.h"
#include "app/render/scene_units.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::render {

std::optional<kernels::Camera> file_camera(const scene::PosedScene& posed, const Params& params) {
  const int index = params[&Settings::Scene::camera];
  if (index < 0) return std::nullopt;
  const std::vector<scene::NamedCamera> cameras = scene_cameras(posed);
  return index < std::ssize(cameras) ? std::optional(cameras[index].camera) : std::nullopt;
}

void apply_camera_defaults(const scene::Scene& scene, kernels::Camera camera, Params& params) {
  if (has_own_view(params)) {
    camera = {.eye = camera.eye, .target = camera.target, .fov = camera.fov};  // the user's view is upright
  }
  const auto set_number = [&params](Param param, double value) {
    params.set_value(param, clamped(*param, value), Params::kFile);
  };
  place_camera(camera, scene.origin, params, Params::kFile);
  params.set(&Settings::Camera::orthographic, camera.orthographic, Params::kFile);
  set_number(&Settings::Camera::fov, camera.fov);
  set_number(&Settings::Camera::aperture, camera.aperture);
  set_number(&Settings::Camera::focus_distance, camera.focus_distance);
  // An animation is sharp unless the user opens the shutter.
  set_number(&Settings::Camera::shutter, has_clips(scene) ? 0 : camera.shutter);
}

namespace {

void apply_plain_defaults(const scene::PosedScene& posed, float aspect, Params& params) {
  const scene::Model* opened = posed.scene().models.find({0});
  const std::string environment = opened != nullptr ? opened->environment : "";
  const Bounds bounds = posed.bounds();
  const bool lit = lights_itself(posed);
  params.set(&Settings::Env::source,
             !environment.empty() ? environment
             : lit                ? "none"
                                  : "studio",
             Params::kFile);

  const std::optional<kernels::Camera> camera = file_camera(posed, params);
  if (const int index = params[&Settings::Scene::camera]; index > 0 && !camera) {
    throw UsageError(formatted("scene.camera is {}, but {} has {}", index,
                               opened != nullptr ? opened->source : "the scene",
                               counted(scene_cameras(posed).size(), "camera")));
  }
  const Param unit = &Settings::Camera::metres_per_unit;
  params.set_value(unit, clamped(*unit, likely_metres_per_unit(posed.scene(), bounds)), Params::kFile);
  const float fov = camera_from(params).fov;
  apply_camera_defaults(posed.scene(), camera ? *camera : framing_camera(bounds, fov, aspect, lit), params);
  if (const Param height = &Settings::Ground::height; !bounds.empty())
    params.set_value(height, clamped(*height, posed.scene().origin.y + bounds.lo.y), Params::kFile);

  if (!environment.empty()) return;
  // A room gets little of the light outside it, and punctual lights come in any brightness.
  const bool indoors = camera && clamp(camera->eye, bounds.lo, bounds.hi) == camera->eye;
  params.set(&Settings::View::auto_exposure, (indoors && !lit) || has_lights(posed), Params::kFile);
  // PBR Neutral keeps a model's colours under even light, but crushes the shadows of a room.
  if (indoors || lit) params.set(&Settings::View::tone_map, kernels::ToneMap::kAgx, Params::kFile);
}

}  // namespace

void apply_scene_defaults(const scene::PosedScene& posed, float aspect, Params& params) {
  params.clear(Params::kFile);
  apply_plain_defaults(posed, aspect, params);
  apply_look(posed, aspect, params);
}

}  // namespace lucida::render
