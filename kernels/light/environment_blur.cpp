#include "kernels/light/environment_blur.h"

#include <cmath>
#include <vector>

#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

/// The solid angle of a row's pixels, relative to the equator's.
float row_width(int row, int rows) {
  return std::sin(kPi * (static_cast<float>(row) + 0.5F) / static_cast<float>(rows));
}

/// From the middle outwards, for at most `most` steps.
std::vector<float> gaussian_taps(float deviation, int most) {
  std::vector<float> taps(static_cast<std::size_t>(std::min(4 * deviation + 1, static_cast<float>(most))) +
                          1);
  for (std::size_t i = 0; i < taps.size(); ++i)
    taps[i] = std::exp(-0.5F * sqr(static_cast<float>(i) / deviation));
  return taps;
}

}  // namespace

ImageF reduced_environment(const ImageF& map, int rows) {
  ImageF small(glm::min(map.size, ivec2(2 * rows, rows)));
  parallel_for(small.size.y, [&](std::size_t row) {
    for (ivec2 p(0, row); p.x < small.size.x; ++p.x) {
      const ivec2 first = p * map.size / small.size;
      const ivec2 end = (p + 1) * map.size / small.size;
      vec4 sum(0);
      for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) sum += map.at(x, y);
      }
      small.at(p.x, p.y) = sum / static_cast<float>(pixel_count(end - first));
    }
  });
  return small;
}

ImageF blurred_environment(const ImageF& map, float degrees) {
  // Enough that interpolating between the pixels shows no grid.
  constexpr float kPixelsPerDeviation = 4;
  ImageF image = reduced_environment(
      map, static_cast<int>(glm::clamp(kPixelsPerDeviation * 180 / degrees, 32.0F, 1e4F)));
  const ivec2 size = image.size;
  const vec2 deviation = degrees / vec2(360, 180) * vec2(size);
  ImageF rows(size);
  parallel_for(size.y, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    const std::vector<float> taps = gaussian_taps(deviation.x / row_width(y, size.y), (size.x - 1) / 2);
    const auto reach = static_cast<int>(taps.size()) - 1;
    for (int x = 0; x < size.x; ++x) {
      vec4 sum(0);
      for (int i = -reach; i <= reach; ++i)
        sum += taps[std::abs(i)] * vec4(vec3(image.at((x + i + size.x) % size.x, y)), 1);
      rows.at(x, y) = sum / sum.w * row_width(y, size.y);
    }
  });
  const std::vector<float> taps = gaussian_taps(deviation.y, size.y);
  const auto reach = static_cast<int>(taps.size()) - 1;
  parallel_for(size.y, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < size.x; ++x) {
      vec4 sum(0);
      for (int other = std::max(y - reach, 0); other <= std::min(y + reach, size.y - 1); ++other)
        sum += taps[std::abs(other - y)] * rows.at(x, other);
      image.at(x, y) = sum / sum.w;
    }
  });
  return image;
}

}  // namespace lucida::kernels
