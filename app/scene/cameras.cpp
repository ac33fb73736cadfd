#include "app/scene/cameras.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "kernels/mesh/mesh.h"

namespace lucida::scene {
namespace {

float fov_spanning(double half_height, double distance) {
  return static_cast<float>(glm::degrees(2 * std::atan(half_height / distance)));
}

/// False if its numbers have overflowed, or rounded away its direction or its field of view.
bool is_usable(const kernels::Camera& camera) {
  const float reach = distance(camera.eye, camera.target);
  return reach > 0 && is_finite(reach) && camera.fov > 0 && camera.fov < 180;
}

/// To the middle of the view axis's stretch inside the box, or as far as the box's centre if it misses.
float orbit_distance(const Bounds& box, vec3 eye, vec3 forward) {
  float enter = 0;
  float leave = kInfinity;
  for (int axis = 0; axis < 3; ++axis) {
    const float a = (box.lo[axis] - eye[axis]) / forward[axis];
    const float b = (box.hi[axis] - eye[axis]) / forward[axis];
    enter = std::fmax(enter, std::fmin(a, b));
    leave = std::fmin(leave, std::fmax(a, b));
  }
  const bool hits = enter <= leave && is_finite(leave);
  return std::max(hits ? (enter + leave) / 2 : distance(eye, box.centre()), 0.1F * box.radius());
}

}  // namespace

std::optional<kernels::Camera> camera_at(const glm::dmat4& transform, double half_height, bool orthographic) {
  kernels::Camera camera;
  camera.eye = transform[3];
  camera.up = kernels::unit_or_zero(transform[1]);
  const vec3 forward = kernels::unit_or_zero(-transform[2]);
  if (!is_finite(camera.eye) || cross(forward, camera.up) == vec3(0) || !(half_height > 0))
    return std::nullopt;
  // Far from the origin a near target would round the direction.
  const float reach = std::max(orthographic ? static_cast<float>(half_height) : 1.0F, length(camera.eye));
  camera.target = camera.eye + reach * forward;
  camera.orthographic = orthographic;
  camera.fov = fov_spanning(half_height, orthographic ? reach : 1);
  return is_usable(camera) ? std::optional(camera) : std::nullopt;
}

void aim_into(const Bounds& model, kernels::Camera& camera) {
  const float reach = distance(camera.eye, camera.target);
  const vec3 forward = (camera.target - camera.eye) / reach;
  float orbit = orbit_distance(model, camera.eye, forward);
  if (!(orbit > 0) || !is_finite(orbit)) return;
  kernels::Camera aimed = camera;
  if (camera.orthographic) {
    // The view's height is kept as an angle at the target; these limits hold it between 2 and 127 degrees.
    const float half_height = reach * std::tan(glm::radians(camera.fov) / 2);
    orbit = std::clamp(orbit, 0.5F * half_height, 50 * half_height);
    aimed.fov = fov_spanning(half_height, orbit);
  }
  aimed.target = camera.eye + orbit * forward;
  if (is_usable(aimed)) camera = aimed;
}

}  // namespace lucida::scene
