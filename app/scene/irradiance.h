// A rough measure of how brightly a light shines on something, for matching one light to another.
#pragma once

#include "app/scene/light.h"

namespace lucida::scene {

/// Of its strongest colour, on a surface that faces it from this far.
inline double irradiance_at(const Light& light, double distance) {
  return light.intensity * max_component(light.color) /
         (light.kind == Light::Kind::kSun ? 1 : distance * distance);
}

}  // namespace lucida::scene
