// Places a camera so that a model's outline fills the picture.
#pragma once

#include <span>

#include "app/render/survey.h"
#include "kernels/camera/camera.h"

namespace lucida::render {

/// The unit direction to the camera that shows such a shape best: three quarters for most, and nearly square
/// on for what is flat, or is to be seen `straight_on`.
vec3 best_side(const Survey& survey, bool straight_on);

/// Looks from `side`, upright, and centres the points with a small margin. Its target is level with `middle`.
kernels::Camera outline_camera(std::span<const vec3> points, vec3 middle, vec3 side, float fov, float aspect);

/// The same for all that a turn about the scene's vertical axis brings into view. Its target is on that axis.
kernels::Camera turntable_camera(const Survey& survey, vec3 side, float fov, float aspect);

}  // namespace lucida::render
