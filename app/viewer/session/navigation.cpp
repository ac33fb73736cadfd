#include "app/viewer/session/navigation.h"

namespace lucida::viewer {
namespace {

constexpr float kRadiansPerHeight = kPi;
constexpr float kPoleMargin = 0.01F;

struct Axes {
  vec3 forward, right;
  /// What turning goes round.
  vec3 vertical;
  float distance;
};

Axes axes_of(const kernels::Camera& camera) {
  const float distance = length(camera.target - camera.eye);
  const vec3 forward = distance > 0 ? (camera.target - camera.eye) / distance : vec3(0, 0, -1);
  const vec3 up = length(camera.up) > 0 ? normalize(camera.up) : vec3(0, 1, 0);
  vec3 right = cross(forward, up);
  if (length(right) < 1e-6F)
    right = cross(forward, std::abs(forward.z) < 0.9F ? vec3(0, 0, -1) : vec3(0, 1, 0));
  right = normalize(right);
  // A file's camera has an `up` that tilts with it; turning round that would roll the horizon.
  const bool level = std::abs(right.y) < 0.02F && up.y > 1e-3F;
  return {forward, right, level ? vec3(0, 1, 0) : up, distance > 0 ? distance : 1};
}

vec3 turned_forward(const Axes& axes, vec2 angles) {
  const vec3 ahead = normalize(cross(axes.vertical, axes.right));
  const float steepest = kPi / 2 - kPoleMargin;
  const float pitch = glm::clamp(
      std::atan2(dot(axes.forward, axes.vertical), dot(axes.forward, ahead)) - angles.y, -steepest, steepest);
  const vec3 heading = std::cos(angles.x) * ahead + std::sin(angles.x) * cross(ahead, axes.vertical);
  return std::cos(pitch) * heading + std::sin(pitch) * axes.vertical;
}

void shift(kernels::Camera& camera, vec3 by) {
  camera.eye += by;
  camera.target += by;
}

}  // namespace

void orbit(kernels::Camera& camera, vec2 offset) {
  const Axes axes = axes_of(camera);
  camera.eye = camera.target - axes.distance * turned_forward(axes, kRadiansPerHeight * offset);
  camera.up = axes.vertical;
}

void look(kernels::Camera& camera, vec2 offset) {
  const Axes axes = axes_of(camera);
  camera.target = camera.eye + axes.distance * turned_forward(axes, 0.5F * kRadiansPerHeight * offset);
  camera.up = axes.vertical;
}

void pan(kernels::Camera& camera, vec2 offset) {
  const Axes axes = axes_of(camera);
  const float height = 2 * axes.distance * std::tan(camera.fov * kPi / 360);
  shift(camera, height * (offset.y * cross(axes.right, axes.forward) - offset.x * axes.right));
}

void zoom(kernels::Camera& camera, float steps) {
  const Axes axes = axes_of(camera);
  // Any closer, and rounding would lose the direction from the eye to the target.
  const float nearest = glm::max(1e-4F * length(camera.target), 1e-9F);
  camera.eye =
      camera.target - glm::clamp(axes.distance * std::pow(0.88F, steps), nearest, 1e12F) * axes.forward;
}

void fly(kernels::Camera& camera, vec3 amount) {
  const Axes axes = axes_of(camera);
  shift(camera, axes.distance * (amount.x * axes.right + amount.y * axes.vertical + amount.z * axes.forward));
}

vec3 heading(const kernels::Camera& camera) {
  const Axes axes = axes_of(camera);
  const vec3 level(1, 0, 1);
  return length(axes.forward * level) > 1e-3F ? normalize(axes.forward * level)
                                              : normalize(cross(vec3(0, 1, 0), axes.right));
}

}  // namespace lucida::viewer
