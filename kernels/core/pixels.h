// Pictures in host memory: RGBA, rows from top to bottom, no padding.
#pragma once

#include <vector>

#include "kernels/core/vec.h"

namespace lucida {

struct alignas(4) Rgba8 {
  u8 r, g, b, a;

  bool operator==(const Rgba8&) const = default;
};

template <class Pixel>
struct Image {
  ivec2 size{0};
  std::vector<Pixel> pixels;

  Image() = default;
  explicit Image(ivec2 extent, Pixel fill = {}) : size(extent), pixels(pixel_count(extent), fill) {}

  Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
  const Pixel& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
};

using Image8 = Image<Rgba8>;
/// Linear Rec. 709.
using ImageF = Image<vec4>;

}  // namespace lucida
