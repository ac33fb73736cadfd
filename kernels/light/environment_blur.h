// Blurs an equirectangular map by the same angle everywhere.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::kernels {

/// A sharper blur than a map of this height can hold is hardly one.
constexpr int kMostBlurredRows = 512;

/// The means of blocks of its pixels, in at most `rows` rows and twice as many columns.
ImageF reduced_environment(const ImageF& map, int rows);

/// By a Gaussian whose deviation is `degrees`. The result is as small as that allows.
ImageF blurred_environment(const ImageF& map, float degrees);

}  // namespace lucida::kernels
