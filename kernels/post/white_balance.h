// White balance: the colour of a light from its temperature, and the adaptation that makes it look white.
#pragma once

#include <glm/mat3x3.hpp>

#include "kernels/core/vec.h"

namespace lucida::kernels {

/// D65, the white of Rec. 709 and sRGB.
constexpr float kNeutralTemperature = 6500;

/// The CIE 1931 xy of a black body up to 4000 K and of CIE daylight from 5000 K, where 5000 is D50, with a
/// blend between. `tint` moves it across that curve towards green, by a Duv of 1/3000 a unit.
vec2 white_point(float temperature, float tint);

/// That white with no tint, in linear Rec. 709 and with a luminance of 1.
vec3 light_color(float temperature);

/// The Bradford adaptation from that white to D65, for linear Rec. 709. That white keeps its luminance.
glm::mat3 white_balance(float temperature, float tint);

}  // namespace lucida::kernels
