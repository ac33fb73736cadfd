// The parameters that a scene file has a say in: its camera, its lighting and how it is posed.
#pragma once

#include "app/io/reading/load.h"
#include "app/render/settings.h"
#include "app/scene/posed_scene.h"

namespace lucida::render {

inline io::LoadOptions load_options(const Settings::Scene& scene) { return {scene.variant}; }
inline io::LoadOptions load_options(const Params& params) {
  return load_options(params.get<Settings::Scene>());
}
inline scene::Time time_from(const Settings::Scene& scene) { return {scene.time, scene.animation}; }
inline scene::Time time_from(const Params& params) { return time_from(params.get<Settings::Scene>()); }

/// The user has placed the camera, so no default frames the scene any more.
inline bool has_own_view(const Params& params) {
  return params.is_set(&Settings::Camera::eye) || params.is_set(&Settings::Camera::target);
}

/// Call after loading. Gives camera.* the file's camera number scene.camera, else a view that frames what is
/// visible at this aspect ratio, gives env.source a built-in light if the scene has none, and puts the ground
/// under it. Then scene.look has its say. The user's values stay. It takes time in proportion to the scene.
void apply_scene_defaults(const scene::PosedScene& posed, float aspect, Params& params);

/// The camera that scene.camera names, as it is posed; nothing if the scene has no such camera.
std::optional<kernels::Camera> file_camera(const scene::PosedScene& posed, const Params& params);
/// The part of apply_scene_defaults() that sets camera.*, for following a file's camera as it moves.
void apply_camera_defaults(const scene::Scene& scene, kernels::Camera camera, Params& params);

}  // namespace lucida::render
