// A light as users describe it.
#pragma once

#include "kernels/core/sampling.h"

namespace lucida::scene {

/// Its position and direction are in its node's coordinates. A node's scale changes neither its intensity,
/// its range nor its size.
struct Light {
  /// In the order of the "kind" field's choices. kSoft is a glowing sphere.
  enum class Kind { kPoint, kSpot, kSun, kSoft, kRectangle, kDisc };

  Kind kind = Kind::kPoint;
  /// For a sun, only where its icon is.
  glm::dvec3 position{0};
  /// In which the light travels; of any length. Zero stands for straight down.
  vec3 direction{0, -1, 0};
  vec3 color{1};
  /// Irradiance at unit distance, or everywhere for a sun.
  float intensity = 1;
  /// In kelvins. It multiplies the colour, and 6500 is white.
  float temperature = 6500;
  /// Of a soft light or a disc.
  float radius = 0.1F;
  /// Of a rectangle, whose width is level until it is rolled by so many degrees.
  float width = 1;
  float height = 1;
  float roll = 0;
  /// The whole angle into which a rectangle or a disc shines, in degrees.
  float spread = 180;
  /// A sun's diameter, in degrees.
  float angle = 0;
  /// Of a rectangle, a disc or a sun's disc.
  bool camera_visible = false;
  /// Degrees from a spot's axis.
  float inner_angle = 20;
  float outer_angle = 30;
  /// 0 is endless.
  float range = 0;

  bool is_panel() const { return kind == Kind::kRectangle || kind == Kind::kDisc; }
  /// Its direction matters.
  bool is_aimed() const { return kind == Kind::kSpot || kind == Kind::kSun || is_panel(); }
  /// The unit axis along a panel's width, for a direction of unit length.
  vec3 width_axis() const {
    const Frame frame = Frame::around(direction, cross(direction, vec3(0, 1, 0)));
    return frame.to_world({sample_circle(glm::fract(roll / 360)), 0});
  }
  vec2 half_extent() const { return kind == Kind::kDisc ? vec2(radius) : 0.5F * vec2(width, height); }
  bool operator==(const Light&) const = default;
};

}  // namespace lucida::scene
