#include "app/viewer/editor/geometry/handles.h"

#include <algorithm>
#include <numbers>

#include <glm/trigonometric.hpp>

namespace lucida::viewer::edit {
namespace {

using enum Handle::Kind;

constexpr double kTurn = 2 * std::numbers::pi;
constexpr std::array<dvec3, 3> kAxes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
/// The sine of the angle from the line of sight below which a line or a plane is too foreshortened to follow.
constexpr double kLeastSine = 0.2;

/// Leaves the handle out unless all its points are in front of the camera.
void add(std::vector<Handle>& handles, const Projection& view, Handle handle,
         const std::vector<dvec3>& points) {
  for (const dvec3& point : points) {
    const std::optional<dvec2> pixel = view.project(point);
    if (!pixel) return;
    handle.points.push_back(*pixel);
  }
  handles.push_back(std::move(handle));
}

void add_spokes(std::vector<Handle>& handles, const Projection& view, Handle::Kind kind, dvec3 centre,
                double reach, std::span<const dvec3> axes) {
  for (int axis = 0; axis < std::ssize(axes); ++axis) {
    if (length(cross(axes[axis], view.sight(centre))) < kLeastSine) continue;
    add(handles, view, {kind, axis, axes[axis]},
        {centre + 0.18 * reach * axes[axis], centre + reach * axes[axis]});
  }
}

/// From -share/2 to share/2 of a turn about `axis`, either side of `middle`.
std::vector<dvec3> arc(dvec3 centre, dvec3 axis, dvec3 middle, double share) {
  constexpr int kSteps = 64;
  std::vector<dvec3> points;
  for (int i = 0; i <= kSteps; ++i) {
    const double angle = kTurn * share * (static_cast<double>(i) / kSteps - 0.5);
    points.push_back(centre + std::cos(angle) * middle + std::sin(angle) * cross(axis, middle));
  }
  return points;
}

double segment_distance(dvec2 a, dvec2 b, dvec2 p) {
  const double t = a == b ? 0 : std::clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
  return distance(p, mix(a, b, t));
}

bool is_inside(const std::vector<dvec2>& corners, dvec2 p) {
  std::size_t left = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const dvec2 edge = corners[(i + 1) % corners.size()] - corners[i];
    left += edge.x * (p.y - corners[i].y) > edge.y * (p.x - corners[i].x) ? 1 : 0;
  }
  return left == 0 || left == corners.size();
}

/// The power of ten, or twice or five times that, which is just below `length`.
double round_step(double length) {
  const double power = std::pow(10, std::floor(std::log10(length)));
  return power * (length >= 5 * power ? 5 : length >= 2 * power ? 2 : 1);
}

}  // namespace

std::vector<Handle> move_handles(const Projection& view, dvec3 centre, double size) {
  std::vector<Handle> handles;
  if (!view.project(centre)) return handles;
  const double reach = size * view.pixel_size(view.depth(centre));
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(view.sight(centre)[axis]) < kLeastSine) continue;
    const auto corner = [&](double u, double v) {
      return centre + reach * (u * kAxes[(axis + 1) % 3] + v * kAxes[(axis + 2) % 3]);
    };
    add(handles, view, {kPlane, axis, kAxes[axis]},
        {corner(0.3, 0.3), corner(0.52, 0.3), corner(0.52, 0.52), corner(0.3, 0.52)});
  }
  add_spokes(handles, view, kArrow, centre, reach, kAxes);
  add(handles, view, {kFree, -1, view.forward()}, {centre});
  return handles;
}

std::vector<Handle> rotate_handles(const Projection& view, dvec3 centre, double size) {
  std::vector<Handle> handles;
  if (!view.project(centre)) return handles;
  const double reach = size * view.pixel_size(view.depth(centre));
  const dvec3 back = -view.sight(centre);
  for (int axis = 0; axis < 3; ++axis) {
    // Only the near half of a ring is offered, unless it faces the camera.
    const dvec3 nearest = back - back[axis] * kAxes[axis];
    const bool whole = length(nearest) < 0.35;
    const dvec3 middle = whole ? kAxes[(axis + 1) % 3] : normalize(nearest);
    add(handles, view, {kRing, axis, kAxes[axis]},
        arc(centre, kAxes[axis], 0.88 * reach * middle, whole ? 1 : 0.5));
  }
  add(handles, view, {kRing, -1, -view.forward()},
      arc(centre, -view.forward(), 1.08 * reach * view.right(), 1));
  return handles;
}

std::vector<Handle> scale_handles(const Projection& view, dvec3 centre, double size,
                                  std::span<const dvec3> axes) {
  std::vector<Handle> handles;
  if (!view.project(centre)) return handles;
  add_spokes(handles, view, kStretch, centre, size * view.pixel_size(view.depth(centre)), axes);
  add(handles, view, {kGrow}, {centre});
  return handles;
}

std::optional<std::size_t> handle_at(std::span<const Handle> handles, dvec2 pointer, double reach) {
  std::optional<std::size_t> nearest;
  double least = reach;
  for (std::size_t i = 0; i < handles.size(); ++i) {
    const std::vector<dvec2>& points = handles[i].points;
    // A single point stands for a disc.
    double gap = distance(points[0], pointer) - (points.size() == 1 ? 0.6 * reach : 0);
    for (std::size_t j = 1; j < points.size(); ++j)
      gap = std::min(gap, segment_distance(points[j - 1], points[j], pointer));
    if (handles[i].kind == kPlane) gap = is_inside(points, pointer) ? 0 : 3 * gap;
    if (gap > least) continue;
    least = gap;
    nearest = i;
  }
  return nearest;
}

Drag::Drag(const Projection& view, Handle handle, dvec3 centre, double size, dvec2 pointer)
    : view_(view),
      handle_(std::move(handle)),
      centre_(centre),
      size_(size),
      start_(pointer),
      // The icon of a light behind the camera can be dragged too.
      pixel_size_(view.pixel_size(view.depth(view.project(centre) ? centre : view.target()))) {
  if (handle_.kind != kRing) return;
  const dvec3 axis = handle_.direction;
  const double radius = (handle_.axis < 0 ? 1.08 : 0.88) * size * pixel_size_;
  const dvec3 back = -view.sight(centre);
  const dvec3 towards = on_plane(pointer).value_or(back - dot(back, axis) * axis);
  spoke_ = radius * (length(towards) > 0 ? normalize(towards) : perpendiculars(axis)[0]);
}

std::optional<double> Drag::along_line(dvec2 pointer) const {
  const auto seen = view_.project(centre_, centre_ + pixel_size_ * handle_.direction);
  if (!seen || (*seen)[0] == (*seen)[1]) return std::nullopt;
  // The ray through the nearest point of the line's picture meets the line itself.
  const dvec2 heading = normalize((*seen)[1] - (*seen)[0]);
  const Line ray = view_.ray((*seen)[0] + dot(pointer - (*seen)[0], heading) * heading);
  const double cosine = dot(ray.direction, handle_.direction);
  const dvec3 gap = ray.origin - centre_;
  if (1 - cosine * cosine < 1e-6) return std::nullopt;
  const double along =
      (dot(gap, handle_.direction) - cosine * dot(gap, ray.direction)) / (1 - cosine * cosine);
  return view_.project(centre_ + along * handle_.direction) ? std::optional(along) : std::nullopt;
}

std::optional<dvec3> Drag::on_plane(dvec2 pointer) const {
  const dvec3 normal = handle_.direction;
  const Line ray = view_.ray(pointer);
  const double cosine = dot(ray.direction, normal);
  if (std::abs(dot(view_.sight(centre_), normal)) < kLeastSine || std::abs(cosine) < 1e-3)
    return std::nullopt;
  const double distance = dot(centre_ - ray.origin, normal) / cosine;
  if (distance <= 0 && !view_.orthographic()) return std::nullopt;
  const dvec3 offset = ray.at(distance) - centre_;
  return offset - dot(offset, normal) * normal;
}

std::optional<dvec3> Drag::travel(dvec2 pointer) const {
  if (handle_.kind == kFree) {
    return pixel_size_ * ((pointer.x - start_.x) * view_.right() - (pointer.y - start_.y) * view_.up());
  }
  if (handle_.kind == kPlane) {
    const std::optional<dvec3> from = on_plane(start_);
    const std::optional<dvec3> to = on_plane(pointer);
    return from && to ? std::optional(*to - *from) : std::nullopt;
  }
  const std::optional<double> from = along_line(start_);
  const std::optional<double> to = along_line(pointer);
  return from && to ? std::optional((*to - *from) * handle_.direction) : std::nullopt;
}

void Drag::turn_to(dvec2 pointer) {
  const dvec3 tangent = cross(handle_.direction, spoke_);
  if (!on_plane(start_)) {
    // Seen edge-on, a ring rolls under the pointer like a wheel.
    const dvec2 heading(dot(tangent, view_.right()), -dot(tangent, view_.up()));
    if (heading != dvec2(0))
      radians_ = dot(pointer - start_, normalize(heading)) * pixel_size_ / length(spoke_);
  } else if (const std::optional<dvec3> to = on_plane(pointer)) {
    radians_ += std::remainder(std::atan2(dot(*to, tangent), dot(*to, spoke_)) - radians_, kTurn);
  }
}

void Drag::move_to(dvec2 pointer, bool snap) {
  const auto stepped = [snap](auto value, double step) {
    return snap ? glm::round(value / step) * step : value;
  };
  if (handle_.kind == kRing) {
    turn_to(pointer);
    degrees_ = stepped(glm::degrees(radians_), 15);
  } else if (handle_.kind == kGrow) {
    const dvec2 moved = pointer - start_;
    factor_ = std::max(stepped(std::exp2((moved.x - moved.y) / (1.5 * size_)), 0.1), snap ? 0.1 : 0.0);
  } else if (handle_.kind == kStretch) {
    const std::optional<double> from = along_line(start_);
    const std::optional<double> to = along_line(pointer);
    if (from && to && *from > 0) factor_ = std::max(stepped(*to / *from, 0.1), snap ? 0.1 : 0.01);
  } else if (const std::optional<dvec3> offset = travel(pointer)) {
    offset_ = stepped(*offset, round_step(0.4 * size_ * pixel_size_));
  }
}

}  // namespace lucida::viewer::edit
