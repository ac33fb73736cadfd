// A film's colour and albedo as plain arrays, with the values that an EXR file would hold.
#pragma once

#include "kernels/core/view.h"
#include "kernels/exec/device.h"
#include "kernels/film/aovs.h"

namespace lucida::kernels {

// Both queue their work, and all their arrays are in the device's memory.

/// No colour is negative. Alpha is 1 unless the film is `clear` and there is no `plate` to lay behind it.
void write_color(const Device& device, View<const vec4> film, bool clear, const vec4* plate, vec4* color);
void write_albedo(const Device& device, View<const Aovs> aovs, vec3* albedo);

}  // namespace lucida::kernels
