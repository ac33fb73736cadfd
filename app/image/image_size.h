// The size that a texture file declares, read without decoding it.
#pragma once

#include <span>

#include "kernels/core/vec.h"

namespace lucida {

/// How many pixels decode_image would give. 0 if the header alone shows that it would fail.
u64 declared_pixels(std::span<const u8> bytes);

}  // namespace lucida
