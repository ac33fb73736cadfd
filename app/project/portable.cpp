#include "app/project/portable.h"

#include "app/project/inputs.h"
#include "app/project/overrides.h"
#include "app/project/version1.h"
#include "app/render/scene_defaults.h"
#include "app/scene/origin.h"

namespace lucida::project {
namespace {

bool follows_camera(const scene::PosedScene& posed, const Params& params) {
  const std::optional<scene::NamedCamera> camera = followed_camera(posed, params);
  return camera && looks_through(params, camera->camera, posed.scene().origin);
}

Params pinned(const Params& params, bool follows) {
  Params portable = params;
  for (const auto& [param, value] : params.values(Params::kDefault)) {
    if (value != param->default_value) portable.pin(param);
  }
  if (follows) return portable;

  // Once the eye is the user's, a file's camera gives only its field of view, so all the rest must be kept
  // too.
  for (const Param param : params_of<render::Settings::Camera>()) {
    if (params.is_set(param) || params.value(param) == param->default_value ||
        param == Param(&render::Settings::Camera::metres_per_unit))
      continue;
    portable.pin(param);
    portable.pin(&render::Settings::Camera::eye);
    portable.pin(&render::Settings::Camera::target);
  }
  return portable;
}

/// Edits move the point that a file's camera is aimed at, which shows only in what is in focus.
void keep_focus(Params& params, const Params& afresh) {
  const render::Settings::Camera camera = params.get<render::Settings::Camera>();
  if (camera.target == afresh[&render::Settings::Camera::target]) return;
  if (render::f_stop_of(camera) > 0 && camera.focus_distance == 0)
    params.set_value(&render::Settings::Camera::focus_distance,
                     shortest_decimal(static_cast<float>(distance(camera.eye, camera.target))));
  for (const Param param : view_params())
    params.set_value(param, afresh.value(param, Params::kFile), Params::kFile);
}

}  // namespace

std::optional<scene::NamedCamera> followed_camera(const scene::PosedScene& posed, const Params& params) {
  const int index = params[&render::Settings::Scene::camera];
  if (index < 0 || render::has_own_view(params)) return std::nullopt;
  const std::vector<scene::NamedCamera> cameras = unaimed_cameras(posed);
  return index < std::ssize(cameras) ? std::optional(cameras[index]) : std::nullopt;
}

bool looks_through(const Params& params, const kernels::Camera& camera, glm::dvec3 origin) {
  const kernels::Camera view = render::camera_from(params, origin);
  // A near target, far from the origin, rounds the direction.
  const float tolerance = 1e-6F * (1 + length(view.eye) / distance(view.eye, view.target));
  return params[&render::Settings::Camera::eye] == scene::absolute(camera.eye, origin) &&
         params.value(&render::Settings::Camera::up, Params::kFile) == ParamValue(camera.up) &&
         distance(normalize(view.target - view.eye), normalize(camera.target - camera.eye)) <= tolerance;
}

Params with_scene_defaults(const scene::PosedScene& posed, float aspect, Params params) {
  const int index = params[&render::Settings::Scene::camera];
  if (index > 0 && index >= std::ssize(unaimed_cameras(posed)))
    params.set(&render::Settings::Scene::camera, -1);
  render::apply_scene_defaults(posed, aspect, params);
  return params;
}

Params portable_params(const Document& document) {
  const Params& params = document.params;
  return pinned(params,
                document.loaded && !render::has_own_view(params) &&
                    follows_camera(scene::PosedScene(document.scene, render::time_from(params)), params));
}

void leave_version1(Document& document) {
  if (!document.loaded || version1_edits(document) == nullptr) return;
  Overrides misfits = *document.pending;
  misfits.version1.reset();
  document.pending =
      misfits.warnings.empty() ? nullptr : std::make_shared<const Overrides>(std::move(misfits));
}

Document portable_document(Document document) {
  Params& params = document.params;
  if (!document.loaded) {
    params = pinned(params, false);
    return document;
  }
  if (params.values(Params::kFile).empty()) {
    const vec2 size = document.size != ivec2(0) ? document.size : ivec2(16, 9);
    apply_document_defaults(document, size.x / size.y);
  }
  leave_version1(document);
  const scene::PosedScene posed(document.scene, render::time_from(params));
  const bool follows = follows_camera(posed, params);
  params = pinned(params, follows);
  // Setting the eye changes what the file gives the other camera parameters, so a second round follows.
  for (int round = 0; round < 2; ++round) {
    const Params afresh = with_scene_defaults(posed, 1, params);
    if (follows) keep_focus(params, afresh);
    if (afresh[&render::Settings::Scene::camera] < 0) params.set(&render::Settings::Scene::camera, -1);
    for (const Param param : afresh.changed_since(params)) params.pin(param);
  }
  return document;
}

}  // namespace lucida::project
