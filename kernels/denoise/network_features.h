// What the network is told of a pixel, whether Lucida's kernels or the library run it.
#pragma once

#include "kernels/film/aovs.h"

namespace lucida::kernels::unet {

/// A NaN becomes `low`.
LUCIDA_HD vec3 clamped(vec3 v, float low, float high) {
  return {fminf(fmaxf(v.x, low), high), fminf(fmaxf(v.y, low), high), fminf(fmaxf(v.z, low), high)};
}

/// Far above any light, and far below overflow.
constexpr float kBrightest = 1e30F;

LUCIDA_HD vec3 color_feature(vec4 pixel) { return clamped(vec3(pixel), 0, kBrightest); }

/// Lamps and the background have no albedo, so their own colours tell of their detail.
LUCIDA_HD vec3 albedo_feature(const Aovs& aov) {
  const vec3 emitted = clamped(aov.emitted, 0, kBrightest);
  return clamped(aov.albedo + emitted / (1.0F + emitted), 0, 1);
}

LUCIDA_HD vec3 normal_feature(const Aovs& aov) { return clamped(aov.normal, -1, 1); }

/// A black or clear background stays exactly so.
LUCIDA_HD bool is_blank(vec4 pixel, const Aovs& aov) {
  return color_feature(pixel) == vec3(0) && albedo_feature(aov) == vec3(0);
}

}  // namespace lucida::kernels::unet
