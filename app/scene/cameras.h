// Turns a file's cameras, which have a direction but no target, into cameras that can orbit.
#pragma once

#include <optional>

#include <glm/mat4x4.hpp>

#include "kernels/camera/camera.h"
#include "kernels/core/bounds.h"

namespace lucida::scene {

/// A camera that looks down the -Z axis of `transform`, or none if that has no direction. `half_height` is
/// half the height of the view: at a distance of 1, or everywhere if it is orthographic.
std::optional<kernels::Camera> camera_at(const glm::dmat4& transform, double half_height, bool orthographic);

/// Slides the target along the view axis into the model. The picture stays the same.
void aim_into(const Bounds& model, kernels::Camera& camera);

}  // namespace lucida::scene
