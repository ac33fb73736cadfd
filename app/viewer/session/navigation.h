// Camera moves. Screen offsets are in picture heights, with +x to the right and +y down.
#pragma once

#include "kernels/camera/camera.h"

namespace lucida::viewer {

/// Swings the eye round the target, stopping short of the poles.
void orbit(kernels::Camera& camera, vec2 offset);
/// Swings the target round the eye.
void look(kernels::Camera& camera, vec2 offset);
/// Slides sideways, so that what lies at the target's depth follows the pointer.
void pan(kernels::Camera& camera, vec2 offset);
/// Moves towards the target by a fixed share of the distance for each step of the wheel.
void zoom(kernels::Camera& camera, float steps);
/// Moves right, up and forwards by these multiples of the distance to the target.
void fly(kernels::Camera& camera, vec3 amount);
/// The level unit direction that the camera faces. Looking straight down, it is the picture's top.
vec3 heading(const kernels::Camera& camera);

}  // namespace lucida::viewer
