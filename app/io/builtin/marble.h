// A texture of marble tiles, computed from noise.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::io::builtin {

/// Four by four tiles, dark and pale in turn, that repeat without a seam. sRGB.
Image8 marble_tiles();

}  // namespace lucida::io::builtin
