// Rec. 709 luminance and the sRGB transfer curve.
#pragma once

#include "kernels/core/vec.h"

namespace lucida {

LUCIDA_HD float luminance(vec3 c) { return 0.2126F * c.x + 0.7152F * c.y + 0.0722F * c.z; }

LUCIDA_HD float srgb_to_linear(float c) {
  return c <= 0.04045F ? c / 12.92F : powf((c + 0.055F) / 1.055F, 2.4F);
}

LUCIDA_HD float linear_to_srgb(float c) {
  return c <= 0.0031308F ? c * 12.92F : 1.055F * powf(c, 1.0F / 2.4F) - 0.055F;
}

}  // namespace lucida
