// Between points of the world and of the picture, for a camera without its lens blur.
#pragma once

#include <array>
#include <optional>

#include "kernels/camera/camera.h"

namespace lucida::viewer::edit {

using glm::dvec2;
using glm::dvec3;

struct Line {
  dvec3 origin{0};
  /// Of unit length.
  dvec3 direction{0, 0, -1};

  dvec3 at(double distance) const { return origin + distance * direction; }
};

/// As kernels::Lens, but in double precision, which a drag needs far from the origin or near a horizon.
/// Picture coordinates run right and down from its top left corner, in the units of its size.
class Projection {
 public:
  Projection(const kernels::Camera& camera, dvec2 size);

  dvec2 size() const { return size_; }
  dvec3 right() const { return right_; }
  dvec3 up() const { return up_; }
  dvec3 forward() const { return forward_; }
  dvec3 target() const { return eye_ + distance_ * forward_; }

  Line ray(dvec2 pixel) const;
  /// Right, down and forward of the eye.
  dvec3 to_view(dvec3 point) const;
  double depth(dvec3 point) const { return dot(point - eye_, forward_); }
  /// What is any nearer has no place in the picture.
  double nearest() const { return 1e-4 * distance_; }
  /// For a point from to_view() that is not too near.
  dvec2 to_pixel(dvec3 view) const { return centre_ + dvec2(view) / pixel_size(view.z); }
  std::optional<dvec2> project(dvec3 point) const;
  /// The part of a segment that is not too near.
  std::optional<std::array<dvec2, 2>> project(dvec3 from, dvec3 to) const;

  /// In scene units.
  double pixel_size(double depth) const { return pitch_ * (orthographic_ ? distance_ : depth); }
  /// The unit direction in which the camera sees a point.
  dvec3 sight(dvec3 point) const;
  bool orthographic() const { return orthographic_; }

  bool operator==(const Projection&) const = default;

 private:
  dvec2 size_;
  /// Where the axis meets the picture.
  dvec2 centre_;
  dvec3 eye_;
  double distance_;
  dvec3 forward_;
  dvec3 right_;
  dvec3 up_;
  /// A pixel's width at unit depth.
  double pitch_;
  bool orthographic_;
};

/// Two unit vectors that make a right-handed frame with the unit `axis`, which comes last.
std::array<dvec3, 2> perpendiculars(dvec3 axis);

}  // namespace lucida::viewer::edit
