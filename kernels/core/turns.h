// Trigonometry with angles in turns. The host has minimax polynomials, good to 3e-7, in place of the C
// library: they need no call, no branch and no reduction of the angle.
#pragma once

#include "kernels/core/vec.h"

namespace lucida {

/// The cosine and sine, for up to half a turn either way.
LUCIDA_HD vec2 cos_sin_turns(float turns) {
#ifdef __CUDA_ARCH__
  return {cosf(2 * kPi * turns), sinf(2 * kPi * turns)};
#else
  const auto sine = [](float x) {  // for up to a quarter
    const float s = x * x;
    return x * ((6.28318527F - 41.3416775F * s) +
                s * s * (81.6022312F - 76.5749915F * s + 39.7109131F * (s * s)));
  };
  const float size = fabsf(turns);
  return {sine(0.25F - size), copysignf(sine(glm::min(size, 0.5F - size)), turns)};
#endif
}

LUCIDA_HD float atan2_turns(float y, float x) {
#ifdef __CUDA_ARCH__
  return atan2f(y, x) * (kInvPi / 2);
#else
  const float across = fabsf(x);
  const float up = fabsf(y);
  const float t = glm::min(across, up) / glm::max(glm::max(across, up), std::numeric_limits<float>::min());
  const float s = t * t;
  const float low = (0.159154927F - 0.0530495108F * s) + s * s * (0.0317828019F - 0.0223126924F * s);
  const float high = (0.015779075F - 0.00946753641F * s) + s * s * (0.00385987761F - 0.000746954611F * s);
  // Mirrors an angle about `middle` if `side` is negative.
  const auto mirror = [](float angle, float middle, float side) {
    return (middle - copysignf(middle, side)) + copysignf(angle, side);
  };
  return copysignf(mirror(mirror(t * (low + sqr(s * s) * high), 0.125F, across - up), 0.25F, x), y);
#endif
}

}  // namespace lucida
