// A light as users describe it.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::scene {

/// Its position and direction are in its node's coordinates. A node's scale changes neither its intensity,
/// its range nor its radius.
struct Light {
  /// In the order of the "kind" field's choices. kSoft is a glowing sphere.
  enum class Kind { kPoint, kSpot, kSun, kSoft };

  Kind kind = Kind::kPoint;
  /// For a sun, only where its icon is.
  vec3 position{0};
  /// In which the light travels; of any length. Zero stands for straight down.
  vec3 direction{0, -1, 0};
  vec3 color{1};
  /// Irradiance at unit distance, or everywhere for a sun.
  float intensity = 1;
  float radius = 0.1F;
  /// Degrees from a spot's axis.
  float inner_angle = 20;
  float outer_angle = 30;
  /// 0 is endless.
  float range = 0;

  bool operator==(const Light&) const = default;
};

}  // namespace lucida::scene
