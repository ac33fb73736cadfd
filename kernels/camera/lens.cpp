#include "kernels/camera/lens.h"

#include "kernels/core/error.h"

namespace lucida::kernels {

Lens::Lens(const Camera& camera, ivec2 size, vec3 origin)
    : eye_(camera.eye - origin),
      size_(size),
      centre_(0.5F * vec2(size) + static_cast<float>(size.y) * vec2(-camera.shift.x, camera.shift.y)),
      middle_(0.5F * vec2(size)),
      aperture_(camera.aperture),
      shutter_(camera.shutter),
      orthographic_(camera.orthographic) {
  const vec3 forward = unit_or(camera.target - camera.eye, vec3(0));
  if (forward == vec3(0)) throw UsageError("the camera's eye and target are the same point");
  const float distance = dot(camera.target - camera.eye, forward);
  const vec3 right =
      unit_or(cross(forward, camera.up), unit_or(cross(forward, vec3(0, 0, -1)), vec3(1, 0, 0)));
  frame_ = {right, cross(forward, right), forward};
  slope_ = 2 * std::tan(camera.fov * kPi / 360);
  pitch_ = slope_ / static_cast<float>(size.y) * (orthographic_ ? distance : 1);
  focus_ = camera.focus_distance > 0 ? camera.focus_distance : distance;
}

Lens Lens::jittered(const Jitter& jitter) const {
  Lens coarse = *this;
  coarse.size_ = ceil_div(size_, ivec2(jitter.side));
  coarse.jitter_ = jitter;
  return coarse;
}

Lens Lens::thinned(int side) const {
  Lens coarse = *this;
  coarse.size_ = ceil_div(size_, ivec2(side));
  const auto widening = static_cast<float>(side * glm::max(jitter_.side, 1));
  coarse.middle_ = 0.5F * vec2(coarse.size_);
  coarse.centre_ = coarse.middle_ + (centre_ - middle_) / widening;
  coarse.pitch_ *= widening;
  coarse.jitter_ = {};
  return coarse;
}

}  // namespace lucida::kernels
