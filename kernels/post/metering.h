// Auto exposure's reading, for a caller that keeps it.
#pragma once

#include <optional>

#include "kernels/exec/buffer.h"

namespace lucida::kernels {

/// The stops that DisplaySettings::auto_exposure would add to this picture, which is in the device's memory.
/// Nothing if all of it is black or clear.
std::optional<float> metered_stops(const Device& device, View<const vec4> pixels, ivec2 size,
                                   bool transparent);

}  // namespace lucida::kernels
