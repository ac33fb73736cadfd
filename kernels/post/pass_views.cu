#include <algorithm>

#include "kernels/core/color.h"
#include "kernels/exec/launch.cuh"
#include "kernels/post/pass_views.h"

namespace lucida::kernels {
namespace {

LUCIDA_HD vec3 decoded(vec3 srgb) {
  return {srgb_to_linear(srgb.x), srgb_to_linear(srgb.y), srgb_to_linear(srgb.z)};
}

/// sRGB bytes whose lightness rises steadily, so that a ramp also reads in grey.
struct Ramp {
  static constexpr int kStops = 6;
  vec3 stops[kStops];

  LUCIDA_HD vec3 operator()(float share) const {
    const float position = clamp01(share) * (kStops - 1);
    vec3 color = stops[0];
    for (int i = 1; i < kStops; ++i)
      color += (stops[i] - stops[i - 1]) * clamp01(position - static_cast<float>(i - 1));
    return decoded(color / 255.0F);
  }
};

constexpr Ramp kHeat{
    {{4, 4, 20}, {60, 18, 108}, {146, 40, 108}, {220, 82, 62}, {250, 166, 36}, {252, 250, 184}}};
constexpr Ramp kDistance{
    {{22, 20, 60}, {42, 66, 132}, {36, 122, 158}, {66, 174, 164}, {156, 216, 176}, {244, 248, 224}}};

struct AlbedoColor {
  const Aovs* aovs;

  LUCIDA_HD vec3 operator()(std::size_t i) const { return glm::clamp(aovs[i].albedo, 0.0F, 1.0F); }
};

struct NormalColor {
  const Aovs* aovs;

  /// A silhouette's mean normal is short, and fades to the black of the background.
  LUCIDA_HD vec3 operator()(std::size_t i) const {
    return decoded(glm::clamp(0.5F * (aovs[i].normal + length(aovs[i].normal)), 0.0F, 1.0F));
  }
};

struct DepthColor {
  FilmView film;
  Ramp ramp;
  /// Of 1 / depth.
  float least;
  float span;

  LUCIDA_HD vec3 operator()(std::size_t i) const {
    const float depth = film.depth(i);
    return depth > 0 ? ramp((1 / depth - least) / span) * (film.aovs[i].depth / depth) : vec3(0);
  }
};

struct SamplesColor {
  const Aovs* aovs;
  Ramp ramp;
  float most;

  LUCIDA_HD vec3 operator()(std::size_t i) const { return ramp(sqrtf(aovs[i].samples / most)); }
};

struct CostColor {
  const vec2* tests;
  Ramp ramp;

  LUCIDA_HD vec3 operator()(std::size_t i) const {
    return ramp(sqrtf((tests[i].x + tests[i].y) / PassViews::kMostTests));
  }
};

template <class Color>
struct Paint {
  Color color;
  vec4* picture;

  LUCIDA_HD void operator()(std::size_t i) const { picture[i] = {color(i), 1}; }
};

constexpr int kProbesAcross = 96;

struct ProbeDepth {
  FilmView film;
  float* depths;

  LUCIDA_HD void operator()(std::size_t i) const {
    const ivec2 pixel =
        (2 * ivec2(i % kProbesAcross, i / kProbesAcross) + 1) * film.size / (2 * kProbesAcross);
    depths[i] = film.depth(static_cast<std::size_t>(pixel.y) * film.size.x + pixel.x);
  }
};

}  // namespace

template <class Color>
View<const vec4> PassViews::paint(const Device& device, std::size_t pixels, const Color& color) {
  picture_.reserve(device, pixels);
  launch(device, pixels, Paint<Color>{color, picture_.data()});
  return {picture_.data(), pixels};
}

View<const vec4> PassViews::albedo(const Device& device, const FilmView& film) {
  return paint(device, film.pixels.size, AlbedoColor{film.aovs.data});
}

View<const vec4> PassViews::normal(const Device& device, const FilmView& film) {
  return paint(device, film.pixels.size, NormalColor{film.aovs.data});
}

View<const vec4> PassViews::depth(const Device& device, const FilmView& film) {
  probes_.reserve(device, std::size_t{kProbesAcross} * kProbesAcross);
  launch(device, probes_.size(), ProbeDepth{film, probes_.data()});
  std::vector<float> depths = probes_.download();
  std::erase_if(depths, [](float depth) { return !(depth > 0); });
  if (depths.empty()) depths = {1};
  std::ranges::sort(depths);
  // A stray pixel at either end would leave the rest with little contrast.
  const std::size_t strays = depths.size() / 200;
  const float most = 1 / depths[strays];
  const float span = std::max(most - 1 / depths[depths.size() - 1 - strays], 1e-3F * most);
  return paint(device, film.pixels.size, DepthColor{film, kDistance, most - span, span});
}

View<const vec4> PassViews::samples(const Device& device, const FilmView& film, int most) {
  return paint(device, film.pixels.size,
               SamplesColor{film.aovs.data, kHeat, static_cast<float>(std::max(most, 1))});
}

View<const vec4> PassViews::cost(const Device& device, View<const vec2> tests) {
  return paint(device, tests.size, CostColor{tests.data, kHeat});
}

}  // namespace lucida::kernels
