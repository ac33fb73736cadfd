#include "app/project/document.h"

#include "app/project/edited_scene.h"

namespace lucida {
namespace {

bool looks_through_file_camera(const Params& params, const Scene& scene) {
  const std::int64_t index = params.get_int("scene.camera");
  return index >= 0 && index < std::ssize(scene.cameras) && !params.is_set("camera.eye") &&
         !params.is_set("camera.target") && params.get_vec3("camera.eye") == scene.cameras[index].camera.eye;
}

}  // namespace

std::shared_ptr<const Arrangement> arrange(const Scene& scene, const SceneEdits& edits) {
  if (edits.empty()) return nullptr;
  return std::make_shared<const Arrangement>(EditedScene(scene, edits).arrangement());
}

std::vector<std::string> edit_warnings(const Scene& scene, const SceneEdits& edits) {
  return edits.empty() ? std::vector<std::string>() : EditedScene(scene, edits).warnings();
}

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

}  // namespace lucida
