// Textures that are computed from noise. Each is sRGB.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::io::builtin {

/// Four by four tiles, dark and pale in turn, that repeat without a seam.
Image8 marble_tiles();
/// Six pale planks that run along U.
Image8 oak_planks();
/// Sixteen by sixteen small tiles in shades of one colour, that repeat without a seam.
Image8 mosaic(vec3 color);

}  // namespace lucida::io::builtin
