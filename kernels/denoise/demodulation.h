// Splits a pixel into the light that arrives, which is noisy and smooth, and what a filter must leave sharp:
// textures, lamps, and glints. Fireflies are in neither.
#pragma once

#include "kernels/denoise/pixel_grid.h"
#include "kernels/exec/buffer.h"
#include "kernels/film/film_view.h"

namespace lucida::kernels {

/// The pixel is light * factor + unfiltered.
struct Demodulated {
  /// A shadow's is its alpha.
  vec3 light;
  /// The mean square of its samples' brightness.
  float moment;
  vec3 factor;
  vec3 unfiltered;
  /// Negative for a shadow, which keeps it apart from colours.
  float depth;

  LUCIDA_HD static Demodulated of(const FilmView& film, std::size_t i) {
    const Aovs aov = film.aovs[i];
    const bool shadow = film.is_shadow(i);
    const vec3 scattered = shadow ? vec3(film.pixels[i].w) : vec3(film.pixels[i]) - aov.emitted;
    const vec3 factor = shadow ? vec3(1) : demodulation_factor(aov.albedo);
    const vec3 light = scattered / factor;
    // The variance is scaled as the light was, by whatever colours it has.
    const float spread = average(abs(scattered));
    const float gain = spread > 0 ? average(abs(light)) / spread : 1;
    const float variance = glm::max(aov.moment - sqr(average(scattered)), 0.0F) * sqr(gain);
    // The limits keep later stages' squares finite.
    const vec3 limited = glm::clamp(light, -1e15F, 1e15F);
    return {limited, sqr(average(limited)) + glm::min(variance, 1e30F), factor, aov.emitted,
            shadow ? -film.depth(i) : film.depth(i)};
  }

  LUCIDA_HD float variance() const { return glm::max(moment - sqr(average(light)), 0.0F); }
};

/// A film as the filters read it.
struct DemodulatedFilm {
  static constexpr int kTileSide = 16;

  FilmView film;
  /// By tile, the most light that a filter may share out.
  const float* limits;
  /// By tile, log2 of the median of the limits around it: the most noise that there is in the wider region.
  const float* regional_limits;

  LUCIDA_HD ivec2 position(std::size_t i) const {
    return {static_cast<int>(i) % film.size.x, static_cast<int>(i) / film.size.x};
  }
  /// Interpolated, or a caustic would take the shape of the tiles.
  LUCIDA_HD float regional_limit(std::size_t i) const {
    return exp2f(PixelGrid(film.size, kTileSide).interpolate(regional_limits, position(i), kTileSide));
  }
  LUCIDA_HD ivec2 tiles() const { return ceil_div(film.size, ivec2(kTileSide)); }

  LUCIDA_HD Demodulated operator[](std::size_t i) const {
    Demodulated pixel = Demodulated::of(film, i);
    // The four nearest tiles, so that the edge of a bright area is not cut off.
    const ivec2 at = position(i);
    const ivec2 low = glm::max(at - kTileSide / 2, 0) / kTileSide;
    const ivec2 high = glm::min((at + kTileSide / 2) / kTileSide, tiles() - 1);
    const auto row = [&](int y) {
      return glm::max(limits[y * tiles().x + low.x], limits[y * tiles().x + high.x]);
    };
    const float limit = glm::max(row(low.y), row(high.y));
    const float brightness = average(pixel.light);
    if (!(brightness > limit)) return pixel;
    // What one or two samples found is a firefly. What many found is a glint, and stays where it is.
    const float finders = film.aovs[i].samples * brightness * (brightness / pixel.moment);
    const float kept = limit / brightness;
    pixel.unfiltered += clamp01((finders - 2.5F) / 4) * (1 - kept) * pixel.light * pixel.factor;
    pixel.light *= kept;
    pixel.moment *= sqr(kept);
    return pixel;
  }
};

class Demodulator {
 public:
  void reserve(const Device& device, ivec2 size);
  /// Queues the search for the limits. The result is valid until the next call.
  DemodulatedFilm run(const Device& device, const FilmView& film);

 private:
  Buffer<float> brightness_;
  Buffer<float> limits_;
  Buffer<float> regional_limits_;
};

}  // namespace lucida::kernels
