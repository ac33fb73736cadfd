// The parameters that a scene file has a say in: its camera, its lighting and how it is posed.
#pragma once

#include "app/io/reading/load.h"
#include "app/render/settings.h"

namespace lucida {

/// From scene.variant, scene.animation and scene.time. A change to any of them needs the scene loaded again.
LoadOptions load_options(const Settings::Scene& scene);
inline LoadOptions load_options(const Params& params) { return load_options(params.get<Settings::Scene>()); }

/// Call after loading. Gives camera.* the file's camera number scene.camera, else a view that frames the
/// model at this aspect ratio, gives env.source a built-in light if the scene has none, and puts the ground
/// under it. The user's values stay.
void apply_scene_defaults(const Scene& scene, float aspect, Params& params);

}  // namespace lucida
