#include "app/viewer/editor/geometry/projection.h"

#include <glm/trigonometric.hpp>

namespace lucida::viewer::edit {
namespace {

dvec3 direction_or(dvec3 v, dvec3 fallback) { return length(v) > 0 ? normalize(v) : fallback; }

}  // namespace

Projection::Projection(const kernels::Camera& camera, dvec2 size)
    : size_(glm::max(size, 1.0)),
      centre_(0.5 * size_ + size_.y * dvec2(-camera.shift.x, camera.shift.y)),
      eye_(camera.eye),
      distance_(camera.eye == camera.target ? 1 : distance(eye_, dvec3(camera.target))),
      forward_(direction_or(dvec3(camera.target) - eye_, {0, 0, -1})),
      // As in Lens, where `up` says nothing.
      right_(direction_or(cross(forward_, dvec3(camera.up)),
                          direction_or(cross(forward_, dvec3(0, 0, -1)), {1, 0, 0}))),
      up_(cross(right_, forward_)),
      pitch_(2 * std::tan(glm::radians<double>(camera.fov) / 2) / size_.y),
      orthographic_(camera.orthographic) {}

Line Projection::ray(dvec2 pixel) const {
  const dvec2 film = (pixel - centre_) * pixel_size(1);
  const dvec3 across = film.x * right_ - film.y * up_;
  return orthographic_ ? Line{eye_ + across, forward_} : Line{eye_, normalize(forward_ + across)};
}

dvec3 Projection::to_view(dvec3 point) const {
  const dvec3 offset = point - eye_;
  return {dot(offset, right_), -dot(offset, up_), dot(offset, forward_)};
}

std::optional<dvec2> Projection::project(dvec3 point) const {
  const dvec3 view = to_view(point);
  return view.z >= nearest() ? std::optional(to_pixel(view)) : std::nullopt;
}

std::optional<std::array<dvec2, 2>> Projection::project(dvec3 from, dvec3 to) const {
  const dvec3 a = to_view(from);
  const dvec3 b = to_view(to);
  if (a.z < nearest() && b.z < nearest()) return std::nullopt;
  const auto visible = [&](dvec3 end) {
    return to_pixel(end.z < nearest() ? mix(a, b, (nearest() - a.z) / (b.z - a.z)) : end);
  };
  return std::array{visible(a), visible(b)};
}

dvec3 Projection::sight(dvec3 point) const {
  return orthographic_ ? forward_ : direction_or(point - eye_, forward_);
}

std::array<dvec3, 2> perpendiculars(dvec3 axis) {
  const dvec3 first = normalize(cross(std::abs(axis.y) < 0.9 ? dvec3(0, 1, 0) : dvec3(1, 0, 0), axis));
  return {first, cross(axis, first)};
}

}  // namespace lucida::viewer::edit
