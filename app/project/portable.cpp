#include "app/project/portable.h"

#include "app/lab/pathtracer/scene_params.h"

namespace lucida {
namespace {

bool looks_through_file_camera(const Params& params, const Scene& scene) {
  const std::int64_t index = params.get_int("scene.camera");
  return index >= 0 && index < std::ssize(scene.cameras) && !params.is_set("camera.eye") &&
         !params.is_set("camera.target") && params.get_vec3("camera.eye") == scene.cameras[index].camera.eye;
}

}  // namespace

Params portable_params(const Params& params, const Scene* scene) {
  Params portable = params;
  const auto keep = [&](std::string_view key) { portable.set(key, params.value(key)); };
  static const Params standard = all_params();
  for (const ParamSpec& spec : params.specs()) {
    if (spec.default_value != standard.spec(spec.key).default_value) keep(spec.key);
  }
  if (scene != nullptr && looks_through_file_camera(params, *scene)) return portable;

  // Once the eye is the user's, a file's camera gives only its field of view, so all the rest must be kept
  // too.
  for (const ParamSpec& spec : params.specs()) {
    if (!spec.key.starts_with("camera.") || params.is_set(spec.key) ||
        params.value(spec.key) == spec.default_value)
      continue;
    keep(spec.key);
    keep("camera.eye");
    keep("camera.target");
  }
  return portable;
}

Document portable_document(Document document, const Scene* scene) {
  document.params = portable_params(document.params, scene);
  // Setting the eye changes what the file gives the other camera parameters, so a second round follows.
  for (int round = 0; scene != nullptr && round < 2; ++round) {
    Params afresh = document.params;
    apply_scene_defaults(*scene, 1, afresh);
    for (const ParamSpec& spec : afresh.specs()) {
      const ParamValue value = document.params.value(spec.key);
      if (value != afresh.value(spec.key)) document.params.set(spec.key, value);
    }
  }
  return document;
}

}  // namespace lucida
