// The built-in environments, as equirectangular maps. Both light a white surface to about 1.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::kernels {

/// A clear sky by single scattering in air and haze, with the sun and a plain ground. Angles are in degrees;
/// the azimuth runs from +Z towards +X.
ImageF sun_and_sky(float sun_elevation, float sun_azimuth);

/// Key, fill and rim soft boxes in a grey room.
ImageF studio();

}  // namespace lucida::kernels
