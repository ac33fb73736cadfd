// What the user has done to a node's transform, and the matrices that it stands for.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "kernels/core/vec.h"

namespace lucida::scene {

/// Scales along the node's own axes, rotates about its parent's, then moves along those.
struct Pose {
  glm::dvec3 move{0};
  /// Degrees about Z, then X, then Y.
  vec3 rotate{0};
  vec3 scale{1};
  /// What it turns and scales about, in the node's own coordinates.
  glm::dvec3 pivot{0};
  /// The axes are the world's, not the parent's, as in projects of version 1.
  bool world_axes = false;

  bool is_identity() const { return move == glm::dvec3(0) && rotate == vec3(0) && scale == vec3(1); }
  bool operator==(const Pose&) const = default;
};

/// Turns about Z, then X, then Y.
glm::dmat3 rotation_matrix(vec3 degrees);
/// Its inverse, with X from -90 to 90 and the others from -180 to 180.
vec3 rotation_angles(const glm::dmat3& rotation);
/// Counter-clockwise seen from the tip of the unit `axis`.
glm::dmat3 rotation_about(glm::dvec3 axis, double degrees);

glm::dmat4 posed(const glm::dmat4& transform, const Pose& pose);

}  // namespace lucida::scene
