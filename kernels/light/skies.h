// The built-in environments, as equirectangular maps. Each lights a white surface to about 1.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::kernels {

/// Angles are in degrees; the azimuth runs from +Z towards +X.
vec3 direction_at(float elevation, float azimuth);

/// A clear sky by single scattering in air and haze, with the sun and a plain ground.
ImageF sun_and_sky(float sun_elevation, float sun_azimuth);

/// Key, fill and rim soft boxes in a grey room.
ImageF studio();

/// A bright product studio: a large key high on the left, a top light and two rim strips, with dark flags
/// that draw the edges of metal and glass.
ImageF softboxes();

/// A black room, with a key on the left, a top light and two tall rim strips.
ImageF strips();

}  // namespace lucida::kernels
