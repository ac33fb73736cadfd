// Guesses how a scene is meant to be seen, where its file does not say.
#pragma once

#include "app/scene/posed_scene.h"

namespace lucida::render {

/// From the front, a little to the right and above, as near as keeps every corner of the bounds in view. A
/// scene with its own light is usually a room or a set, and is seen straight on.
kernels::Camera framing_camera(const Bounds& bounds, float fov, float aspect, bool straight_on);

/// An emitter is a lamp if it is brighter than white, or plain and large. Others are labels, screens or
/// indicators, which their author expects to see in a lit room. Punctual lights do not show in mirrors or
/// through glass, so those would be black without surroundings.
bool lights_itself(const scene::PosedScene& posed);

/// Some light node is visible.
bool has_lights(const scene::PosedScene& posed);

}  // namespace lucida::render
