#include "app/io/phong/map_conversions.h"

#include <algorithm>
#include <utility>

#include "kernels/core/color.h"

namespace lucida::io {
namespace {

constexpr float kBumpHeight = 0.005F;

float grey(vec4 value) { return average(vec3(value)); }

/// Nearly every texel of a normal map is a unit vector that points outwards, and is not grey.
bool is_normal_map(const TextureImage& image) {
  std::size_t plausible = 0;
  image.for_each_value([&plausible](vec4 c) {
    const bool blue = c.z > std::min(c.x, c.y) + 16.5F / 255;
    plausible += blue && std::abs(length(2.0F * vec3(c) - 1.0F) - 1) < 0.2F ? 1 : 0;
  });
  return 4 * plausible > pixel_count(image.size());  // an atlas may be mostly background
}

template <class Texel>
TextureImage normals_of(const Image<Texel>& heights) {
  const ivec2 size = heights.size;
  const auto row_of = [&](int y) {
    // With a texel from the other edge at each end.
    std::vector<float> row(size.x + 2);
    for (int x = 0; x < size.x; ++x) row[x + 1] = grey(texel_value(heights.at(x, (y + size.y) % size.y)));
    row.front() = row[size.x];
    row.back() = row[1];
    return row;
  };
  const float slope_scale = kBumpHeight * static_cast<float>(size.x) / 2;
  // Around 0.5, where a flat normal lies, a half float has only 11 bits.
  Image<std::conditional_t<std::is_same_v<Texel, RgbaHalf>, Rgba16, Texel>> normals(size);
  std::vector<float> above = row_of(-1);
  std::vector<float> row = row_of(0);
  for (int y = 0; y < size.y; ++y) {
    std::vector<float> below = row_of(y + 1);
    for (int x = 0; x < size.x; ++x) {
      const vec2 downhill(row[x] - row[x + 2], below[x + 1] - above[x + 1]);
      set_texel(normals.at(x, y), {0.5F + 0.5F * normalize(vec3(slope_scale * downhill, 1)), 1});
    }
    above = std::exchange(row, std::move(below));
  }
  return normals;
}

}  // namespace

TextureImage channel_to_grey(TextureImage image, MapChannel channel) {
  if (channel == MapChannel::kUsual) return image;
  image.change_values([channel](vec4 c) {
    return vec4(vec3(channel == MapChannel::kLuminance ? luminance(c) : c[static_cast<int>(channel)]), 1);
  });
  return image;
}

TextureImage bump_to_normals(TextureImage image) {
  if (is_normal_map(image)) return image;
  return std::visit([](const auto& heights) { return normals_of(heights); }, image.texels);
}

TextureImage opacity_to_red(TextureImage image) {
  bool uses_alpha = false;
  image.for_each_value([&uses_alpha](vec4 c) { uses_alpha |= c.w < 1; });
  image.change_values([uses_alpha](vec4 c) { return vec4(uses_alpha ? c.w : grey(c), c.y, c.z, c.w); });
  return image;
}

TextureImage grey_to_alpha(TextureImage image) {
  image.change_values([](vec4 c) { return vec4(vec3(c), grey(c)); });
  return image;
}

}  // namespace lucida::io
