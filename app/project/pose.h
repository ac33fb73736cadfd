// Between a Pose's angles and matrices.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "app/project/edits.h"

namespace lucida {

/// Turns about Z, then X, then Y.
glm::dmat3 rotation_matrix(vec3 degrees);
/// Its inverse, with X from -90 to 90 and the others from -180 to 180.
vec3 rotation_angles(const glm::dmat3& rotation);
/// Counter-clockwise seen from the tip of the unit `axis`.
glm::dmat3 rotation_about(glm::dvec3 axis, double degrees);

/// What an object's transform becomes. `pivot` is in the coordinates that the transform starts from.
glm::mat4 posed(const glm::mat4& transform, const Pose& pose, vec3 pivot);

}  // namespace lucida
