#include "app/render/scene_defaults.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/render/scene_guesses.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {

LoadOptions load_options(const Settings::Scene& scene) {
  return {scene.variant, scene.animation, scene.time};
}

void apply_scene_defaults(const Scene& scene, float aspect, Params& params) {
  params.clear(Params::kFile);
  const Bounds bounds = scene_bounds(scene);
  const bool lit = lights_itself(scene, bounds);
  params.set(&Settings::Env::source,
             !scene.environment.empty() ? scene.environment
             : lit                      ? "none"
                                        : "studio",
             Params::kFile);

  const int index = params[&Settings::Scene::camera];
  const bool in_file = index >= 0 && index < std::ssize(scene.cameras);
  if (index > 0 && !in_file) {
    throw UsageError(formatted("scene.camera is {}, but {} has {}", index, scene.source,
                               counted(scene.cameras.size(), "camera")));
  }
  Camera camera =
      in_file ? scene.cameras[index].camera
              : framing_camera(bounds, static_cast<float>(params[&Settings::Camera::fov]), aspect, lit);
  if (params.is_set(&Settings::Camera::eye) || params.is_set(&Settings::Camera::target)) {
    camera = {.eye = camera.eye, .target = camera.target, .fov = camera.fov};  // the user's view is upright
  }
  const auto set_number = [&params](Param param, double value) {
    params.set_value(param, clamped(*param, value), Params::kFile);
  };
  params.set(&Settings::Camera::eye, camera.eye, Params::kFile);
  params.set(&Settings::Camera::target, camera.target, Params::kFile);
  params.set(&Settings::Camera::up, camera.up, Params::kFile);
  params.set(&Settings::Camera::orthographic, camera.orthographic, Params::kFile);
  set_number(&Settings::Camera::fov, camera.fov);
  set_number(&Settings::Camera::aperture, camera.aperture);
  set_number(&Settings::Camera::focus_distance, camera.focus_distance);
  set_number(&Settings::Camera::shutter, camera.shutter);
  if (!bounds.empty()) set_number(&Settings::Ground::height, bounds.lo.y);

  if (!scene.environment.empty()) return;
  // A room gets little of the light outside it, and punctual lights come in any brightness.
  const bool indoors = in_file && clamp(camera.eye, bounds.lo, bounds.hi) == camera.eye;
  params.set(&Settings::View::auto_exposure, (indoors && !lit) || !scene.lights.empty(), Params::kFile);
  // PBR Neutral keeps a model's colours under even light, but crushes the shadows of a room.
  if (indoors || lit) params.set(&Settings::View::tone_map, ToneMap::kAgx, Params::kFile);
}

}  // namespace lucida
