// How the pixels of pictures of one view correspond, whatever their sizes.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

struct PixelGrid {
  /// Zero if there is no picture.
  ivec2 size{0};
  /// The view's size in these pixels: a little less than `size` if the last ones reach beyond it.
  vec2 extent{0};

  PixelGrid() = default;
  LUCIDA_HD PixelGrid(ivec2 picture, int divider)
      : size(ceil_div(picture, ivec2(divider))), extent(vec2(picture) / static_cast<float>(divider)) {}

  /// How many of these pixels span one of `other`'s. The field of view is vertical.
  LUCIDA_HD float per_pixel_of(const PixelGrid& other) const { return extent.y / other.extent.y; }
  LUCIDA_HD vec2 position_of(const PixelGrid& other, vec2 position) const {
    return (position - 0.5F * other.extent) * per_pixel_of(other) + 0.5F * extent;
  }
  LUCIDA_HD bool holds(vec2 position) const {
    return position.x >= 0 && position.y >= 0 && position.x < static_cast<float>(size.x) &&
           position.y < static_cast<float>(size.y);
  }

  LUCIDA_HD ivec2 pixel(std::size_t index) const {
    return {static_cast<int>(index) % size.x, static_cast<int>(index) / size.x};
  }
  /// Of the nearest pixel that there is.
  LUCIDA_HD int index(ivec2 pixel) const {
    const ivec2 p = glm::clamp(pixel, ivec2(0), size - 1);
    return p.y * size.x + p.x;
  }
  /// Bilinearly between `values`, which has one a pixel, at the centre of a pixel `divider` times smaller.
  LUCIDA_HD float interpolate(const float* values, ivec2 fine_pixel, int divider) const {
    const vec2 position = (vec2(fine_pixel) + 0.5F) / static_cast<float>(divider) - 0.5F;
    const ivec2 low(floor(position));
    const vec2 f = position - vec2(low);
    const auto at = [&](int x, int y) { return values[index(low + ivec2(x, y))]; };
    return glm::mix(glm::mix(at(0, 0), at(1, 0), f.x), glm::mix(at(0, 1), at(1, 1), f.x), f.y);
  }
};

}  // namespace lucida::kernels
