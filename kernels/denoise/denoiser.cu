#include <algorithm>
#include <utility>

#include "kernels/denoise/denoiser.h"
#include "kernels/denoise/denoiser_planes.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace denoising {
namespace {

constexpr int kPasses = 6;
constexpr int kPlanes = 16;
/// Brightnesses this many variances apart weigh 1 / e.
constexpr float kVariances = 5;
/// A pass averages pixels that earlier ones have made alike, so it leaves this much more variance than
/// independent pixels would. Without it the wide passes keep blotches.
constexpr float kCorrelation = 1.5F;

struct Separate {
  DemodulatedFilm film;
  Lights lights;
  Shapes shapes;
  float* samples;
  float* most_variances;

  LUCIDA_HD void operator()(std::size_t i) const {
    const Demodulated pixel = film[i];
    const Aovs aov = film.film.aovs[i];
    // A shadow has no detail that its variance would hide, and a light filter leaves its penumbra ragged.
    const float boldness = pixel.depth < 0 ? 3 : 1;
    lights.set(i, {pixel.light, boldness * pixel.variance() / glm::max(aov.samples - 1, 1.0F)});
    shapes.set(i, {aov.normal, pixel.depth});
    samples[i] = aov.samples;
    most_variances[i] = 8 * sqr(film.regional_limit(i));
  }
};

/// A stage that reads the pixels up to `reach` away. It has at<kNearSide>(pixel), which need not look out for
/// the picture's left and right sides unless kNearSide is set.
struct Stencil {
  ivec2 size;
  Shapes shapes;
  Slopes slopes;
  Lights in;
  Lights out;

  struct Tap {
    std::ptrdiff_t index;
    /// 0 outside the picture, else 1.
    float inside;
  };

  template <bool kNearSide>
  LUCIDA_HD Tap tap(ivec2 pixel, ivec2 offset) const {
    const ivec2 p = pixel + offset;
    const bool across = !kNearSide || static_cast<u32>(p.x) < static_cast<u32>(size.x);
    const bool down = static_cast<u32>(p.y) < static_cast<u32>(size.y);
    return {index_of({across ? p.x : pixel.x, pixel.y + offset.y * down}, size),
            static_cast<float>(across & down)};
  }
};

/// Calls visit(offset) for a square of side 2 * kRadius + 1, unrolled.
template <int kRadius, int kIndex = 0, class Visit>
LUCIDA_HD void for_each_offset(const Visit& visit) {
  constexpr int kSide = 2 * kRadius + 1;
  visit(ivec2(kIndex % kSide, kIndex / kSide) - kRadius);
  if constexpr (kIndex + 1 < kSide * kSide) for_each_offset<kRadius, kIndex + 1>(visit);
}

/// A few samples often all miss the light, so a pixel is taken to be at least as noisy as those around it.
/// Also finds the slopes.
struct PoolVariance : Stencil {
  static constexpr int reach = 2;
  const float* counts;

  /// The smaller change in depth to either side, which is not across an edge.
  template <bool kNearSide>
  LUCIDA_HD float slope(ivec2 pixel, float depth, ivec2 axis) const {
    const auto change = [&](Tap to) { return fabsf(shapes[to.index].w - depth * to.inside); };
    return glm::min(change(tap<kNearSide>(pixel, axis)), change(tap<kNearSide>(pixel, -axis)));
  }

  template <bool kNearSide>
  LUCIDA_HD void at(ivec2 pixel) const {
    const std::ptrdiff_t i = index_of(pixel, size);
    const vec4 shape = shapes[i];
    const vec2 steepness(slope<kNearSide>(pixel, shape.w, {1, 0}), slope<kNearSide>(pixel, shape.w, {0, 1}));
    vec4 sum(0);
    for_each_offset<reach>([&](ivec2 offset) {
      const Tap other = tap<kNearSide>(pixel, offset);
      const vec2 distance = abs(vec2(offset));
      const float weight = other.inside * (3 - distance.x) * (3 - distance.y) *
                           falloff(shape_difference(shape, steepness, shapes[other.index], distance));
      const vec4 light = in[other.index];
      sum += weight * vec4(average(vec3(light)), sqr(average(vec3(light))), light.w, 1);
    });
    sum *= 1 / sum.w;
    // With few samples a pixel's own variance says little, and its neighbours' differences count too.
    const float samples = counts[i];
    const vec4 light = in[i];
    const float between = (sum.y - sqr(sum.x)) * glm::min(positive_part(4 - samples), 1.0F);
    const float own = light.w + sqr(average(vec3(light)) - sum.x) * positive_part(2 - samples);
    // Stratified samples converge faster than their variance says.
    const float stratified = 1 / (1 + 0.06F * sqrtf(samples));
    out.set(i, {vec3(light), stratified * glm::max(own, glm::max(sum.z, between))});
    slopes.set(i, steepness);
  }
};

/// One pass of the wavelet filter: 3x3 pixels, `reach` apart.
struct Blur : Stencil {
  int reach;
  const float* most_variances;

  template <bool kNearSide>
  LUCIDA_HD void at(ivec2 pixel) const {
    const std::ptrdiff_t i = index_of(pixel, size);
    const vec4 shape = shapes[i];
    const vec2 slope = slopes[i] * static_cast<float>(reach);
    const vec4 centre = in[i];
    // The passes so far have averaged about reach^2 pixels.
    const float most_variance = most_variances[i] * (1 / sqr(static_cast<float>(reach)));
    // A pixel that took on a firefly's variance would accept still more of its light in the next pass.
    const float most_taken = centre.w + most_variance / 2;
    vec4 sum = centre;
    float total = 1;
    for_each_offset<1>([&](ivec2 offset) {
      if (offset == ivec2(0)) return;
      const Tap other = tap<kNearSide>(pixel, offset * reach);
      const vec4 light = in[other.index];
      const float difference = shape_difference(shape, slope, shapes[other.index], abs(vec2(offset))) +
                               light_difference(centre, light, most_variance) * (1 / kVariances);
      const float weight = other.inside * (offset.x * offset.y == 0 ? 0.65F : 0.28F) * falloff(difference);
      sum += weight * vec4(vec3(light), weight * glm::min(light.w, most_taken));
      total += weight;
    });
    const float share = 1 / total;
    out.set(i, share * vec4(vec3(sum), share * kCorrelation * sum.w));
  }
};

struct Recombine {
  DemodulatedFilm film;
  Lights lights;
  vec4* picture;

  /// Where an object's edge lies over a shadow, alpha has the shadow's noise. Until that has settled, it is
  /// put together from the shadow beside it and the object's share of the pixel, which shows in the albedo.
  LUCIDA_HD float edge_alpha(std::size_t i) const {
    const FilmView& raw = film.film;
    const PixelGrid grid(raw.size, 1);
    vec2 shadow(0);
    float whole = 0;
    for (int n = 0; n < 9; ++n) {
      const std::size_t other = grid.index(grid.pixel(i) + ivec2(n % 3, n / 3) - 1);
      if (raw.is_shadow(other)) shadow += vec2(clamp01(lights[other].x), 1);
      whole = glm::max(whole, average(raw.aovs[other].albedo));
    }
    if (!(shadow.x > 0.01F * shadow.y && whole > 0)) return raw.pixels[i].w;
    const float estimate = glm::mix(shadow.x / shadow.y, 1.0F, average(raw.aovs[i].albedo) / whole);
    return glm::mix(raw.pixels[i].w, estimate, 1 / (1 + raw.aovs[i].samples / 64));
  }

  LUCIDA_HD void operator()(std::size_t i) const {
    const Demodulated parts = film[i];
    const vec3 light(lights[i]);
    vec4 pixel = film.film.pixels[i];
    if (parts.depth < 0) {
      pixel.w = clamp01(light.x);
    } else if (film.film.aovs[i].normal != vec3(0) && is_finite(light)) {
      pixel = {glm::max(light * parts.factor + parts.unfiltered, 0.0F),
               film.film.transparent && pixel.w != 1 ? edge_alpha(i) : pixel.w};
    }
    picture[i] = pixel;
  }
};

template <class Stage>
struct AtIndex {
  Stage stage;

  LUCIDA_HD void operator()(std::size_t index) const {
    const auto i = static_cast<int>(index);
    stage.template at<true>({i % stage.size.x, i / stage.size.x});
  }
};

/// The loop between the sides has no branches, and the compiler runs it on several pixels at once.
template <class Stage>
[[gnu::flatten]] void filter_row(const Stage stage, int y) {
  const int width = stage.size.x;
  const int left = std::min(int{stage.reach}, width);
  const int right = std::max(left, width - stage.reach);
  for (int n = 0; n < width - (right - left); ++n)
    stage.template at<true>({n < left ? n : n - left + right, y});
#pragma GCC ivdep
  for (int x = left; x < right; ++x) stage.template at<false>({x, y});
}

template <class Stage>
void filter(const Device& device, const Stage& stage) {
  if (device.is_cuda()) return launch(device, pixel_count(stage.size), AtIndex<Stage>{stage});
  parallel_for(stage.size.y, [&stage](std::size_t y) { filter_row(stage, static_cast<int>(y)); });
}

/// Hands out a buffer as planes.
class PlaneStore {
 public:
  /// The gap keeps the planes of a picture whose size is a power of two out of each other's cache lines.
  PlaneStore(const Device& device, Buffer<float>& buffer, ivec2 size, int planes)
      : stride_(ceil_div<std::ptrdiff_t>(std::ptrdiff_t{size.x} * size.y, 1024) * 1024 + 96) {
    buffer.reserve(device, stride_ * planes);
    next_ = buffer.data();
  }

  template <int N>
  Planes<N> take() {
    return {std::exchange(next_, next_ + N * stride_), stride_};
  }
  float* take_one() { return std::exchange(next_, next_ + stride_); }

 private:
  std::ptrdiff_t stride_;
  float* next_;
};

}  // namespace
}  // namespace denoising

void Denoiser::reserve(const Device& device, ivec2 size) {
  demodulator_.reserve(device, size);
  denoising::PlaneStore(device, planes_, size, denoising::kPlanes);
}

View<const vec4> Denoiser::run(const Device& device, const FilmView& film) {
  using namespace denoising;
  const std::size_t pixels = film.pixels.size;
  PlaneStore store(device, planes_, film.size, kPlanes);
  Stencil stencil{film.size, store.take<4>(), store.take<2>(), store.take<4>(), store.take<4>()};
  float* samples = store.take_one();
  float* most_variances = store.take_one();
  const DemodulatedFilm demodulated = demodulator_.run(device, film);
  launch(device, pixels, Separate{demodulated, stencil.in, stencil.shapes, samples, most_variances});
  filter(device, PoolVariance{stencil, samples});
  for (int pass = 0; pass < kPasses; ++pass) {
    std::swap(stencil.in, stencil.out);
    filter(device, Blur{stencil, 1 << pass, most_variances});
  }
  // The last pass's input is free now.
  auto* picture = reinterpret_cast<vec4*>(stencil.in.data);
  launch(device, pixels, Recombine{demodulated, stencil.out, picture});
  return {picture, pixels};
}

}  // namespace lucida::kernels
