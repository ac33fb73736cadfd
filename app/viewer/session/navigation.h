// Camera moves. Screen offsets are in picture heights, with +x to the right and +y down.
#pragma once

#include "kernels/camera/camera.h"

namespace lucida {

/// Swings the eye round the target, stopping short of the poles.
void orbit(Camera& camera, vec2 offset);
/// Swings the target round the eye.
void look(Camera& camera, vec2 offset);
/// Slides sideways, so that what lies at the target's depth follows the pointer.
void pan(Camera& camera, vec2 offset);
/// Moves towards the target by a fixed share of the distance for each step of the wheel.
void zoom(Camera& camera, float steps);
/// Moves right, up and forwards by these multiples of the distance to the target.
void fly(Camera& camera, vec3 amount);

}  // namespace lucida
