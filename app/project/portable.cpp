#include "app/project/portable.h"

#include "app/render/scene_defaults.h"

namespace lucida {
namespace {

bool looks_through_file_camera(const Params& params, const Scene& scene) {
  const std::int64_t index = params[&Settings::Scene::camera];
  return index >= 0 && index < std::ssize(scene.cameras) && !params.is_set(&Settings::Camera::eye) &&
         !params.is_set(&Settings::Camera::target) &&
         params[&Settings::Camera::eye] == scene.cameras[index].camera.eye;
}

}  // namespace

Params portable_params(const Params& params, const Scene* scene) {
  Params portable = params;
  for (const auto& [param, value] : params.values(Params::kDefault)) {
    if (value != param->default_value) portable.pin(param);
  }
  if (scene != nullptr && looks_through_file_camera(params, *scene)) return portable;

  // Once the eye is the user's, a file's camera gives only its field of view, so all the rest must be kept
  // too.
  for (const Param param : params_of<Settings::Camera>()) {
    if (params.is_set(param) || params.value(param) == param->default_value) continue;
    portable.pin(param);
    portable.pin(&Settings::Camera::eye);
    portable.pin(&Settings::Camera::target);
  }
  return portable;
}

Document portable_document(Document document, const Scene* scene) {
  document.params = portable_params(document.params, scene);
  // Setting the eye changes what the file gives the other camera parameters, so a second round follows.
  for (int round = 0; scene != nullptr && round < 2; ++round) {
    Params afresh = document.params;
    apply_scene_defaults(*scene, 1, afresh);
    for (const Param param : afresh.changed_since(document.params)) document.params.pin(param);
  }
  return document;
}

}  // namespace lucida
