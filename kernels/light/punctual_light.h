// Point, spot and directional lights, which have no area.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

struct PunctualLight {
  enum class Kind : u32 { kPoint, kSpot, kDirectional };

  Kind kind = Kind::kPoint;
  vec3 position{0};
  /// The unit direction in which the light travels.
  vec3 direction{0, -1, 0};
  /// Radiant intensity, or irradiance for a directional light, in the units of Material::emission.
  vec3 intensity{1};
  /// A spot is at full strength inside the first cone and dark outside the second.
  float cos_inner = 1;
  float cos_outer = 0.70710678F;
  /// The light fades to nothing at this distance.
  float range = kInfinity;

  bool operator==(const PunctualLight&) const = default;
};

}  // namespace lucida::kernels
