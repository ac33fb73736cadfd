#include "app/io/phong/map_conversions.h"

#include <algorithm>

namespace lucida::io {
namespace {

constexpr float kBumpHeight = 0.005F;

float grey(Rgba8 pixel) { return static_cast<float>(pixel.r + pixel.g + pixel.b) / (3 * 255); }
u8 to_byte(float fraction) { return static_cast<u8>(std::lround(255 * fraction)); }

/// Nearly every texel of a normal map is a unit vector that points outwards, and is not grey.
bool is_normal_map(const Image8& image) {
  const std::size_t plausible = std::ranges::count_if(image.pixels, [](Rgba8 pixel) {
    const vec3 normal = vec3(pixel.r, pixel.g, pixel.b) / 127.5F - 1.0F;
    return pixel.b > std::min(pixel.r, pixel.g) + 16 && std::abs(length(normal) - 1) < 0.2F;
  });
  return 4 * plausible > image.pixels.size();  // an atlas may be mostly background
}

}  // namespace

Image8 bump_to_normals(Image8 image) {
  if (is_normal_map(image)) return image;
  const ivec2 size = image.size;
  const auto height = [&](int x, int y) {
    return grey(image.at((x + size.x) % size.x, (y + size.y) % size.y));
  };
  const float slope_scale = kBumpHeight * static_cast<float>(size.x) / 2;
  Image8 normals(size);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const vec2 downhill(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1));
      const vec3 color = 0.5F + 0.5F * normalize(vec3(slope_scale * downhill, 1));
      normals.at(x, y) = {to_byte(color.x), to_byte(color.y), to_byte(color.z), 255};
    }
  }
  return normals;
}

Image8 opacity_to_red(Image8 image) {
  const bool uses_alpha = std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.a < 255; });
  for (Rgba8& pixel : image.pixels) pixel.r = uses_alpha ? pixel.a : to_byte(grey(pixel));
  return image;
}

Image8 grey_to_alpha(Image8 image) {
  for (Rgba8& pixel : image.pixels) pixel.a = to_byte(grey(pixel));
  return image;
}

}  // namespace lucida::io
