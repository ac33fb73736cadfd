#include "kernels/denoise/demodulation.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

struct MeasureLight {
  FilmView film;
  float* brightness;

  LUCIDA_HD void operator()(std::size_t i) const { brightness[i] = average(Demodulated::of(film, i).light); }
};

/// The kRank-th largest of some numbers, or 0.
template <int kRank>
class Largest {
 public:
  LUCIDA_HD void add(float value) {
    if (!(value > get())) return;
    for (float& held : largest_) {
      const float lower = glm::min(held, value);
      held = glm::max(held, value);
      value = lower;
    }
  }
  LUCIDA_HD float get() const { return largest_[kRank - 1]; }

 private:
  float largest_[kRank] = {};
};

/// Light that only a few of a tile's pixels have found is too sparse to be averaged: a filter would make a
/// blotch of each. So the limit goes by the brightest pixel but for those few.
struct LimitTile {
  static constexpr int kRank = 4;
  static constexpr float kHeadroom = 3;

  const float* brightness;
  ivec2 size;
  PixelGrid tiles;
  float* limits;

  LUCIDA_HD void operator()(std::size_t i) const {
    constexpr int kSide = DemodulatedFilm::kTileSide;
    // The last tiles overlap their neighbours, so that they have as many pixels.
    const ivec2 end = glm::min((tiles.pixel(i) + 1) * kSide, size);
    const ivec2 first = glm::max(end - kSide, 0);
    Largest<kRank> bright;
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) bright.add(brightness[static_cast<std::size_t>(y) * size.x + x]);
    }
    limits[i] = pixel_count(end - first) < kSide * kSide / 4 ? kInfinity : kHeadroom * bright.get();
  }
};

struct LimitRegion {
  const float* limits;
  PixelGrid tiles;
  float* medians;

  LUCIDA_HD void operator()(std::size_t i) const {
    Largest<5> median;
    for (int n = 0; n < 9; ++n) median.add(limits[tiles.index(tiles.pixel(i) + ivec2(n % 3, n / 3) - 1)]);
    medians[i] = log2f(glm::clamp(median.get(), 1e-15F, 1e15F));
  }
};

}  // namespace

void Demodulator::reserve(const Device& device, ivec2 size) {
  brightness_.reserve(device, pixel_count(size));
  const std::size_t tiles = pixel_count(PixelGrid(size, DemodulatedFilm::kTileSide).size);
  limits_.reserve(device, tiles);
  regional_limits_.reserve(device, tiles);
}

DemodulatedFilm Demodulator::run(const Device& device, const FilmView& film) {
  reserve(device, film.size);
  const PixelGrid tiles(film.size, DemodulatedFilm::kTileSide);
  launch(device, film.pixels.size, MeasureLight{film, brightness_.data()});
  launch(device, pixel_count(tiles.size), LimitTile{brightness_.data(), film.size, tiles, limits_.data()});
  launch(device, pixel_count(tiles.size), LimitRegion{limits_.data(), tiles, regional_limits_.data()});
  return {film, limits_.data(), regional_limits_.data()};
}

}  // namespace lucida::kernels
