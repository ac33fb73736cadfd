#include "app/scene/pose.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

namespace lucida::scene {

glm::dmat3 rotation_about(glm::dvec3 axis, double degrees) {
  return glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(degrees), axis));
}

glm::dmat3 rotation_matrix(vec3 degrees) {
  return rotation_about({0, 1, 0}, degrees.y) * rotation_about({1, 0, 0}, degrees.x) *
         rotation_about({0, 0, 1}, degrees.z);
}

vec3 rotation_angles(const glm::dmat3& m) {
  const double cos_x = std::hypot(m[2].x, m[2].z);
  glm::dvec3 angles(std::atan2(-m[2].y, cos_x), std::atan2(m[2].x, m[2].z), std::atan2(m[0].y, m[1].y));
  // At 90 degrees about X the other two turns share an axis.
  if (cos_x < 1e-7) angles = {angles.x, std::atan2(-m[0].z, m[0].x), 0};
  // Rounding leaves 30 degrees as 30, and adding zero turns -0 into 0.
  return round(glm::degrees(angles) * 1e5) / 1e5 + 0.0;
}

glm::dmat4 posed(const glm::dmat4& transform, const Pose& pose) {
  if (pose.is_identity()) return transform;
  const glm::dmat3 before(transform);
  glm::dmat3 after = rotation_matrix(pose.rotate) * before;
  for (int axis = 0; axis < 3; ++axis) after[axis] *= static_cast<double>(pose.scale[axis]);
  glm::dmat4 result(after);
  result[3] = transform[3] + glm::dvec4(pose.move + (before - after) * pose.pivot, 0);
  return result;
}

}  // namespace lucida::scene
