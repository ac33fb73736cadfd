// The denoiser's working pictures, and the measures of likeness that its stages share.
#pragma once

#include <cstddef>

#include "kernels/core/vec.h"

namespace lucida::kernels::denoising {

/// A picture with each of its N channels in an array of its own, so that a CPU loads several pixels at once.
template <int N>
struct Planes {
  using Pixel = glm::vec<N, float>;

  float* data;
  std::ptrdiff_t stride;

  LUCIDA_HD Pixel operator[](std::ptrdiff_t i) const {
    const float* p = data + i;
    if constexpr (N == 4)
      return {p[0], p[stride], p[2 * stride], p[3 * stride]};
    else
      return {p[0], p[stride]};
  }

  LUCIDA_HD void set(std::ptrdiff_t i, Pixel pixel) const {
    data[i] = pixel.x;
    data[i + stride] = pixel.y;
    if constexpr (N == 4) {
      data[i + 2 * stride] = pixel.z;
      data[i + 3 * stride] = pixel.w;
    }
  }
};

/// The light that arrives, with its variance in w: the picture without its textures, which stay sharp.
using Lights = Planes<4>;
/// The mean normal, with the depth in w. A shadow's depth is negative, which keeps it apart from colours.
using Shapes = Planes<4>;
/// The change in depth a pixel, across and down.
using Slopes = Planes<2>;

LUCIDA_HD std::ptrdiff_t index_of(ivec2 pixel, ivec2 size) {
  return std::ptrdiff_t{pixel.y} * size.x + pixel.x;
}

/// Without a branch, which would keep a CPU to one pixel at a time.
LUCIDA_HD float positive_part(float x) { return 0.5F * (x + fabsf(x)); }

/// Close to exp(-x), far cheaper, and zero from 8 on.
LUCIDA_HD float falloff(float x) { return sqr(sqr(sqr(positive_part(1 - x * 0.125F)))); }

/// 0 for the same surface, and at most 8. `distance` is how many pixels apart they may be, across and down.
LUCIDA_HD float shape_difference(vec4 shape, vec2 slope, vec4 other, vec2 distance) {
  const float per_depth = 1 / (dot(slope, distance) + 0.02F * fabsf(shape.w) + 1e-30F);
  // A pixel on an edge has a short mean normal, which lets it draw on both sides.
  const float turn = positive_part(dot(vec3(shape) - vec3(other), vec3(shape)));
  return glm::min(fabsf(other.w - shape.w) * per_depth + 8 * turn, 8.0F);
}

/// The squared difference in brightness, over what their noise leads one to expect.
LUCIDA_HD float light_difference(vec4 light, vec4 other, float most_variance) {
  // Both variances count, so a rare bright sample is shared out and not thrown away. The larger counts only
  // up to what is usual in the region, so a cluster of fireflies is not shared with the quiet pixels around
  // it.
  const float variance = glm::min(light.w, other.w) + glm::min(glm::max(light.w, other.w), most_variance);
  const float squared = sqr(average(vec3(other)) - average(vec3(light)));
  return squared / (variance + 1e-4F * squared + 1e-30F);
}

}  // namespace lucida::kernels::denoising
