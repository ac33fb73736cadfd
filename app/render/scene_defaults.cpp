#include "app/lab/pathtracer/scene_params.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/lab/pathtracer/scene_guesses.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {

LoadOptions load_options(const Params& params) {
  return {params.get_text("scene.variant"), params.get_text("scene.animation"),
          params.get_double("scene.time")};
}

void apply_scene_defaults(const Scene& scene, float aspect, Params& params) {
  params.clear_file_values();
  const Bounds bounds = scene_bounds(scene);
  const bool lit = lights_itself(scene, bounds);
  params.set_from_file("env.source", !scene.environment.empty() ? scene.environment
                                     : lit                      ? "none"
                                                                : "studio");

  const std::int64_t index = params.get_int("scene.camera");
  const bool in_file = index >= 0 && index < std::ssize(scene.cameras);
  if (index > 0 && !in_file) {
    throw UsageError(formatted("scene.camera is {}, but {} has {}", index, scene.source,
                               counted(scene.cameras.size(), "camera")));
  }
  Camera camera = in_file ? scene.cameras[index].camera
                          : framing_camera(bounds, params.get_float("camera.fov"), aspect, lit);
  if (params.is_set("camera.eye") || params.is_set("camera.target")) {
    camera = {.eye = camera.eye, .target = camera.target, .fov = camera.fov};  // the user's view is upright
  }
  const auto set_number = [&params](std::string_view key, double value) {
    params.set_from_file(key, std::clamp(value, params.spec(key).min, params.spec(key).max));
  };
  params.set_from_file("camera.eye", camera.eye);
  params.set_from_file("camera.target", camera.target);
  params.set_from_file("camera.up", camera.up);
  params.set_from_file("camera.orthographic", camera.orthographic);
  set_number("camera.fov", camera.fov);
  set_number("camera.aperture", camera.aperture);
  set_number("camera.focus_distance", camera.focus_distance);
  set_number("camera.shutter", camera.shutter);
  if (!bounds.empty()) set_number("ground.height", bounds.lo.y);

  if (!scene.environment.empty()) return;
  // A room gets little of the light outside it, and punctual lights come in any brightness.
  const bool indoors = in_file && clamp(camera.eye, bounds.lo, bounds.hi) == camera.eye;
  params.set_from_file("view.auto_exposure", (indoors && !lit) || !scene.lights.empty());
  // PBR Neutral keeps a model's colours under even light, but crushes the shadows of a room.
  if (indoors || lit) params.set_from_file("view.tone_map", std::string("agx"));
}

Camera camera_from(const Params& params) {
  return {.eye = params.get_vec3("camera.eye"),
          .target = params.get_vec3("camera.target"),
          .up = params.get_vec3("camera.up"),
          .fov = params.get_float("camera.fov"),
          .orthographic = params.get_bool("camera.orthographic"),
          .aperture = params.get_float("camera.aperture"),
          .focus_distance = params.get_float("camera.focus_distance"),
          .shutter = params.get_float("camera.shutter")};
}

}  // namespace lucida
