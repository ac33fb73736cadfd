#include <utility>

#include "kernels/core/sampling.h"
#include "kernels/denoise/temporal_accumulation.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

/// Change is looked for in tiles of this many pixels each way.
constexpr int kChangeTile = 4;

/// Offsets count in these parts of a pixel.
constexpr float kOffsetSteps = 8192;

struct HistoryView {
  PixelGrid grid;
  AccumulatedLight* lights;
  AccumulatedSurface* surfaces;
};

LUCIDA_HD u32 packed_normal(const Aovs& aov) { return pack_direction(unit_or(aov.normal, {0, 1, 0})); }

/// Finds each pixel's surface in the last frame, and writes that frame's light in its place in this one. It
/// takes one pixel and notes how far off that lay, since interpolating would blur shadows more with every
/// frame.
struct Reproject {
  /// Of normals that are the same surface's.
  static constexpr float kLeastCosine = 0.7F;
  /// What a reflection that slides by its own blur adds to the uncertainty.
  static constexpr float kSlideUncertainty = 0.3F;

  DemodulatedFilm film;
  GBuffer gbuffer;
  HistoryView previous;
  HistoryView current;
  /// The new light's brightness less the earlier one's, and the variance expected of it; negative if there is
  /// no earlier light.
  vec2* differences;

  struct Match {
    int index = -1;
    vec2 offset{kInfinity};
  };

  /// At an edge the nearest pixel often saw something else, so those around it are tried too.
  LUCIDA_HD Match match(vec2 position, float depth, float tolerance, vec3 normal) const {
    Match best;
    for (int tap = 0; tap < 9 && previous.grid.holds(position); ++tap) {
      const ivec2 p = ivec2(position) + ivec2(tap % 3, tap / 3) - 1;
      const AccumulatedSurface was = previous.surfaces[previous.grid.index(p)];
      const vec2 offset = vec2(p) + 0.5F + vec2(was.offset) * (1 / kOffsetSteps) - position;
      if (dot(offset, offset) < dot(best.offset, best.offset) && fabsf(was.depth - depth) <= tolerance &&
          dot(unpack_direction(was.normal), normal) >= kLeastCosine)
        best = {previous.grid.index(p), offset};
    }
    return best;
  }

  LUCIDA_HD void operator()(std::size_t i) const {
    const Demodulated now = film[i];
    const u32 normal = packed_normal(film.film.aovs[i]);
    const ivec2 pixel = current.grid.pixel(i);
    const MotionVector motion = gbuffer.motion[gbuffer.index_of_path(pixel)];
    const SurfaceSample surface = gbuffer.surfaces[gbuffer.index_of_path(pixel)];
    const auto upscale = static_cast<float>(gbuffer.upscale());
    const float scale = current.grid.per_pixel_of(previous.grid);
    const float coarseness = glm::max(scale, 1.0F);
    const float depth = motion.depth > 0 ? now.depth * (motion.previous_depth / motion.depth) : now.depth;
    const Match found =
        match(previous.grid.position_of(current.grid, vec2(pixel) + 0.5F + motion.offset / upscale), depth,
              2 * coarseness * upscale * surface.slope + 0.01F * fabsf(depth), unpack_direction(normal));
    if (found.index < 0) {
      current.lights[i] = {};
      current.surfaces[i] = {now.depth, normal, 1e9F, {}};
      differences[i] = {0, -1};
      return;
    }
    const AccumulatedLight earlier = previous.lights[found.index];
    // A coarser frame spread each of its samples over several of these pixels.
    const float uncertainty =
        previous.surfaces[found.index].uncertainty * sqr(coarseness) + kSlideUncertainty * surface.slide;
    current.lights[i] = earlier;
    current.surfaces[i] = {now.depth, normal, uncertainty,
                           glm::clamp(found.offset * scale, -2.0F, 2.0F) * kOffsetSteps};
    const float mean = average(earlier.light);
    differences[i] = {average(now.light) - mean,
                      glm::max(earlier.moment - sqr(mean), 0.0F) / film.film.aovs[i].samples};
  }
};

/// By tile: the sums of the differences, of their squares and of the earlier variances, and their number.
struct SumDifferences {
  const vec2* differences;
  ivec2 size;
  PixelGrid tiles;
  vec4* sums;

  LUCIDA_HD void operator()(std::size_t i) const {
    const ivec2 first = tiles.pixel(i) * kChangeTile;
    const ivec2 end = glm::min(first + kChangeTile, size);
    vec4 sum(0);
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        const vec2 d = differences[y * size.x + x];
        if (d.y >= 0) sum += vec4(d.x, sqr(d.x), d.y, 1);
      }
    }
    sums[i] = sum;
  }
};

/// By tile: the square of the change in light that noise does not explain, over a sample's variance. It is
/// the most that the tile or either of two squares around it shows: a small one for shadows' edges, and a
/// large one for faint changes.
struct MeasureChange {
  static constexpr int kReach = 2;
  /// The denoiser averages noise away but not lag, so lag counts for this much more.
  static constexpr float kLagWeight = 32;

  const vec4* sums;
  PixelGrid tiles;
  float* changes;

  /// Chance explains up to `variances` of the mean difference's.
  LUCIDA_HD static float change(vec4 sum, float variances) {
    if (sum.w < 8) return 0;
    const float squared = sqr(sum.x / sum.w);
    // Either estimate can be low, by missing a rare bright sample.
    const float variance = glm::max(sum.y / sum.w - squared, sum.z / sum.w) + 1e-3F * squared + 1e-30F;
    return glm::max(squared / variance - variances / sum.w, 0.0F);
  }

  LUCIDA_HD void operator()(std::size_t i) const {
    const ivec2 tile = tiles.pixel(i);
    const ivec2 first = glm::max(tile - kReach, 0);
    const ivec2 last = glm::min(tile + kReach, tiles.size - 1);
    vec4 near(0);
    vec4 wide(0);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        const vec4 sum = sums[y * tiles.size.x + x];
        wide += sum;
        if (abs(x - tile.x) <= 1 && abs(y - tile.y) <= 1) near += sum;
      }
    }
    changes[i] = kLagWeight * glm::max(change(sums[i], 27), glm::max(change(near, 9), change(wide, 6)));
  }
};

/// A Kalman filter: change adds to the uncertainty of the earlier light, and that sets the new sample's
/// weight.
struct BlendSample {
  /// Old frames fade in any case, which bounds the lag of changes that are too faint to notice.
  static constexpr float kLeastWeight = 1.0F / 16;

  DemodulatedFilm film;
  HistoryView history;
  PixelGrid tiles;
  const float* changes;
  float least_uncertainty;
  vec4* pixels;
  Aovs* aovs;
  u8* own_samples;

  LUCIDA_HD void operator()(std::size_t i) const {
    const Demodulated now = film[i];
    const AccumulatedLight earlier = history.lights[i];
    const float count = aovs[i].samples;
    own_samples[i] = static_cast<u8>(count);
    const float prior = glm::max(
        history.surfaces[i].uncertainty + tiles.interpolate(changes, history.grid.pixel(i), kChangeTile),
        least_uncertainty);
    const float weight = fmaxf(prior / (1 / count + prior), kLeastWeight);
    const float uncertainty = sqr(1 - weight) * prior + sqr(weight) / count;
    const AccumulatedLight blend{glm::mix(earlier.light, now.light, weight),
                                 glm::mix(earlier.moment, now.moment, weight)};
    history.lights[i] = blend;
    history.surfaces[i].uncertainty = uncertainty;
    history.surfaces[i].offset = vec2(history.surfaces[i].offset) * (1 - weight);

    const vec3 scattered = blend.light * now.factor;
    if (now.depth < 0) {
      pixels[i].w = scattered.x;
    } else {
      pixels[i] = {scattered + now.unfiltered, pixels[i].w};
    }
    const float spread = average(abs(blend.light));
    const float gain = spread > 0 ? average(abs(scattered)) / spread : 1;
    aovs[i].moment =
        sqr(average(scattered)) + sqr(gain) * glm::max(blend.moment - sqr(average(blend.light)), 0.0F);
    aovs[i].samples = 1 / uncertainty;
  }
};

struct AdoptStill {
  DemodulatedFilm film;
  FilmView denoised;
  HistoryView history;

  LUCIDA_HD void operator()(std::size_t i) const {
    const Demodulated raw = film[i];
    const vec3 light = Demodulated::of(denoised, i).light;
    history.lights[i] = {light, sqr(average(light)) + raw.variance()};
    // Denoised light is worth more than its samples.
    history.surfaces[i] = {
        raw.depth, packed_normal(denoised.aovs[i]), 1 / (denoised.aovs[i].samples + 4), {}};
  }
};

template <class History>
HistoryView view_of(const History& history) {
  return {history.grid, history.lights.data(), history.surfaces.data()};
}

}  // namespace

void TemporalAccumulator::History::resize(const Device& device, const PixelGrid& to) {
  grid = {};
  lights.reserve(device, pixel_count(to.size));
  surfaces.reserve(device, pixel_count(to.size));
  grid = to;
}

void TemporalAccumulator::run(const Device& device, const FilmView& film, vec4* pixels, Aovs* aovs,
                              const GBuffer& gbuffer, bool relit) {
  const std::size_t count = film.pixels.size;
  const PixelGrid tiles(film.size, kChangeTile);
  spare_.resize(device, {gbuffer.size, gbuffer.upscale()});
  own_samples_.reserve(device, count);
  differences_.reserve(device, count);
  tile_sums_.reserve(device, pixel_count(tiles.size));
  tile_changes_.reserve(device, pixel_count(tiles.size));

  const DemodulatedFilm samples = demodulator_.run(device, film);
  launch(device, count, Reproject{samples, gbuffer, view_of(history_), view_of(spare_), differences_.data()});
  std::swap(history_, spare_);
  launch(device, pixel_count(tiles.size),
         SumDifferences{differences_.data(), film.size, tiles, tile_sums_.data()});
  launch(device, pixel_count(tiles.size), MeasureChange{tile_sums_.data(), tiles, tile_changes_.data()});
  launch(device, count,
         BlendSample{samples, view_of(history_), tiles, tile_changes_.data(), relit ? 1.0F : 0, pixels, aovs,
                     own_samples_.data()});
}

void TemporalAccumulator::remember(const Device& device, const FilmView& film, View<const vec4> picture) {
  history_.resize(device, {film.size, 1});
  launch(device, film.pixels.size,
         AdoptStill{demodulator_.run(device, film),
                    {picture, film.aovs, film.size, film.transparent},
                    view_of(history_)});
}

}  // namespace lucida::kernels
