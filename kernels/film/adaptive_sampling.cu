#include <algorithm>
#include <array>
#include <bit>

#include "kernels/exec/launch.cuh"
#include "kernels/film/adaptive_sampling.h"

namespace lucida::kernels {
namespace {

/// This convergence check only takes the brightness that the next one compares with.
constexpr u32 kFirstCheck = AdaptiveSampling::kLeastSamples / 2;
/// Noise is relative to the brightness of a tile plus this share of the picture's, so that shadows too dark
/// to see do not go on for ever.
constexpr float kDarkShare = 0.1F;

/// Between the convergence checks on either side of this sample. They fall at 16, 32, 48, 64, 96, 128, 192
/// and so on.
u32 check_step(u32 sample) { return std::max(std::bit_floor(sample) / 2, kFirstCheck); }

/// A tile's mean brightness, and the mean square of its pixels' changes.
struct ReadTile {
  const vec4* film;
  ivec2 size;
  bool transparent;
  float* earlier;
  vec2* readings;

  LUCIDA_HD void operator()(std::size_t tile) const {
    const u32 first = tile * kTilePixels;
    const u32 end = glm::min<u32>(first + kTilePixels, size.x * size.y);
    vec2 sum(0);
    for (u32 pixel = first; pixel < end; ++pixel) {
      const vec4 mean = film[film_index(pixel, size)];
      // A shadow on a transparent ground is all in alpha, and is seen against a white background.
      const float brightness = average(mean) + (transparent ? 1 - mean.w : 0);
      sum += vec2(brightness, sqr(brightness - earlier[pixel]));
      earlier[pixel] = brightness;
    }
    readings[tile] = sum / static_cast<float>(end - first);
  }
};

}  // namespace

u32 AdaptiveSampling::next_check(u32 samples) {
  const u32 step = check_step(samples);
  return (samples / step + 1) * step;
}

void AdaptiveSampling::start(const Device& device, ivec2 size, float threshold, bool transparent) {
  transparent_ = transparent;
  device_ = device;
  size_ = size;
  threshold_ = threshold;
  noisy_.assign(ceil_div(picture_pixels(), kTilePixels), 1);
  on_device_.reserve(device, noisy_.size());
  readings_.reserve(device, noisy_.size());
  earlier_.reserve(device, picture_pixels());
  earlier_.zero();
  list_tiles();
}

void AdaptiveSampling::check_convergence(View<const vec4> film, u32 samples) {
  launch(device_, noisy_.size(), ReadTile{film.data, size_, transparent_, earlier_.data(), readings_.data()});
  if (samples == kFirstCheck) return;
  const std::vector<vec2> readings = download(device_, View<const vec2>{readings_.data(), noisy_.size()});
  double dark = 0;
  for (const vec2 reading : readings) dark += kDarkShare * reading.x / static_cast<double>(readings.size());

  // From m samples to n, a mean changes with (n - m) / m times the variance that it ends with.
  const u32 added = check_step(samples - 1);
  const float to_variance = static_cast<float>(samples - added) / static_cast<float>(added);
  const auto too_noisy = [&](std::ptrdiff_t tile) {
    return tile >= 0 && tile < std::ssize(readings) &&
           std::sqrt(readings[tile].y * to_variance) > threshold_ * (std::abs(readings[tile].x) + dark);
  };
  // Rare bright paths can miss one tile by chance, but seldom its neighbours too.
  const std::ptrdiff_t row = size_.x * 4 / kTilePixels;
  for (std::ptrdiff_t tile = 0; tile < std::ssize(noisy_); ++tile) {
    if (!std::ranges::any_of(std::array{tile, tile - 1, tile + 1, tile - row, tile + row}, too_noisy))
      noisy_[tile] = 0;
  }
  list_tiles();
}

void AdaptiveSampling::list_tiles() {
  std::vector<u32> tiles;
  for (u32 tile = 0; tile < noisy_.size(); ++tile) {
    if (noisy_[tile] != 0) tiles.push_back(tile);
  }
  listed_ = tiles.size();
  on_device_.upload(tiles);
}

u32 AdaptiveSampling::pixels() const {
  const u32 missing_from_last = noisy_.size() * kTilePixels - picture_pixels();
  return listed_ * kTilePixels - (noisy_.back() != 0 ? missing_from_last : 0);
}

}  // namespace lucida::kernels
