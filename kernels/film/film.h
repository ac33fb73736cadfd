// The picture as a running mean, and the batches of paths that add to it.
#pragma once

#include "kernels/camera/lens.h"
#include "kernels/film/aovs.h"
#include "kernels/guiding/path_records.h"

namespace lucida::kernels {

/// Adaptive sampling stops this many pixels at a time: a tile of 8x4.
constexpr u32 kTilePixels = 32;

/// Some samples of a run of pixels, in the order of pixel_position(). A pixel's samples are neighbours.
struct Batch {
  u32 first_pixel;
  u32 pixels;
  u32 first_sample;
  u32 samples;
  /// If not null, the run counts only the pixels of these tiles.
  const u32* tiles = nullptr;
  PathRecords records;
  /// Without tiles, the run counts only every so many pixels.
  u32 stride = 1;

  LUCIDA_HD u32 paths() const { return pixels * samples; }
  LUCIDA_HD u32 nth_pixel(u32 n) const {
    n += first_pixel;
    return tiles == nullptr ? n * stride : tiles[n / kTilePixels] * kTilePixels + n % kTilePixels;
  }
  LUCIDA_HD u32 pixel(u32 path) const { return nth_pixel(path / samples); }
  LUCIDA_HD u32 sample(u32 path) const { return first_sample + path % samples; }
};

LUCIDA_HD std::size_t film_index(u32 pixel, ivec2 size) {
  const ivec2 at = pixel_position(pixel, size);
  return static_cast<std::size_t>(at.y) * size.x + at.x;
}

/// As a sample's alpha: its colour is the share of light that reaches a ground which shows only as a shadow.
constexpr float kShadowAlpha = -1;

/// Means by pixel, rows from top to bottom.
struct Film {
  /// Null if the batch is traced only for its records.
  vec4* radiance;
  /// Null unless the settings ask for them.
  Aovs* aovs;
  ivec2 size;
};

/// Sums one pixel's samples of a batch: radiance, and alpha in w.
class PixelSum {
 public:
  /// A non-finite sample is dropped and counted.
  LUCIDA_HD void add(vec4 sample) {
    if (is_finite(vec3(sample))) {
      sum_ += sample.w == kShadowAlpha ? vec4(0, 0, 0, 1 - average(sample)) : sample;
    } else {
      ++dropped_;
    }
  }

  LUCIDA_HD void add(vec4 sample, Aovs aov) {
    add(sample);
    const bool shadow = sample.w == kShadowAlpha;
    if (shadow) aov.albedo = vec3(0);
    aov.moment = sqr(shadow ? 1 - average(sample) : average(vec3(sample) - aov.emitted));
    if (is_finite(aov.moment)) aovs_ = aovs_.blend(1, aov, 1);
  }

  LUCIDA_HD void add(const PixelSum& other) {
    sum_ += other.sum_;
    aovs_ = aovs_.blend(1, other.aovs_, 1);
    dropped_ += other.dropped_;
  }

  LUCIDA_HD u32 dropped() const { return dropped_; }

  /// A mean, unlike a sum, keeps its precision over millions of samples.
  LUCIDA_HD void merge_into(const Film& film, const Batch& batch, u32 pixel) const {
    if (film.radiance == nullptr) return;
    const std::size_t index = film_index(pixel, film.size);
    const auto count = static_cast<float>(batch.first_sample + batch.samples);
    vec4& mean = film.radiance[index];
    const vec4 before = batch.first_sample == 0 ? vec4(0) : mean;
    mean = before + (sum_ - before * static_cast<float>(batch.samples)) / count;
    if (film.aovs == nullptr) return;
    const Aovs earlier = batch.first_sample == 0 ? Aovs{} : film.aovs[index];
    film.aovs[index] = earlier.blend(static_cast<float>(batch.first_sample) / count, aovs_, 1 / count);
    film.aovs[index].samples = count;
  }

 private:
  vec4 sum_{0};
  Aovs aovs_;
  u32 dropped_ = 0;
};

/// What a batch cost.
struct BatchReport {
  u64 rays = 0;
  u64 nonfinite_samples = 0;
  /// On a GPU, by stage.
  double generate_ms = 0;
  double trace_ms = 0;
  double shade_ms = 0;
  double shadow_ms = 0;
  double tail_ms = 0;
  double film_ms = 0;
  /// On either back end.
  double photon_ms = 0;

  BatchReport& operator+=(const BatchReport& other) {
    rays += other.rays;
    nonfinite_samples += other.nonfinite_samples;
    generate_ms += other.generate_ms;
    trace_ms += other.trace_ms;
    shade_ms += other.shade_ms;
    shadow_ms += other.shadow_ms;
    tail_ms += other.tail_ms;
    film_ms += other.film_ms;
    photon_ms += other.photon_ms;
    return *this;
  }
};

}  // namespace lucida::kernels
