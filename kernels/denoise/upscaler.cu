#include "kernels/core/sampling.h"
#include "kernels/denoise/pixel_grid.h"
#include "kernels/denoise/upscaler.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

constexpr u32 kKindBits = 3;

struct GatherTaps {
  FilmView film;
  GBuffer gbuffer;
  PixelGrid grid;
  Upscaler::Tap* taps;

  LUCIDA_HD void operator()(std::size_t i) const {
    const SurfaceSample surface = gbuffer.surfaces[gbuffer.index_of_path(grid.pixel(i))];
    const Aovs aov = film.aovs[i];
    vec4 light = film.pixels[i];
    if (surface.kind != SurfaceSample::Kind::kPlain)
      light = {glm::max(vec3(light) - aov.emitted, 0.0F) / demodulation_factor(aov.albedo), light.w};
    taps[i] = {light, unpack_direction(surface.normal),
               bits_float((float_bits(aov.depth) & ~kKindBits) | static_cast<u32>(surface.kind))};
  }
};

struct Upscale {
  /// A tap weighs about 1 / e for each unit of these: by squared pixel of the film, and by 1 - cos of its
  /// normal.
  static constexpr float kPerDistance = 2.5F;
  static constexpr float kPerTurn = 16;
  /// Another surface altogether.
  static constexpr float kUnlike = 30;

  GBuffer gbuffer;
  PixelGrid picture_grid;
  PixelGrid grid;
  const Upscaler::Tap* taps;
  vec4* picture;

  LUCIDA_HD void operator()(std::size_t i) const {
    const SurfaceSample surface = gbuffer.surfaces[i];
    const float depth = gbuffer.motion[i].depth;
    const vec3 normal = unpack_direction(surface.normal);
    const auto upscale = static_cast<float>(gbuffer.upscale());
    const vec2 position = (vec2(picture_grid.pixel(i)) + 0.5F) / upscale;
    const float per_depth = 1 / (1.5F * upscale * surface.slope + 0.005F * depth + 1e-30F);
    vec4 sum(0);
    float total = 0;
    for (int n = 0; n < 9; ++n) {
      const ivec2 p = ivec2(position) + ivec2(n % 3, n / 3) - 1;
      const Upscaler::Tap tap = taps[grid.index(p)];
      // Its newest sample came from its ray, and the earlier ones from all over it.
      const vec2 ray = (vec2(gbuffer.jitter.pixel_in(glm::max(p, 0))) + 0.5F) / upscale;
      const vec2 away = glm::mix(vec2(p) + 0.5F, ray, 0.5F) - position;
      const bool same_kind = (float_bits(tap.depth) & kKindBits) == static_cast<u32>(surface.kind);
      const float unlike = glm::min(sqr((tap.depth - depth) * per_depth), float{kUnlike}) +
                           kPerTurn * (1 - dot(tap.normal, normal)) + (same_kind ? 0 : kUnlike);
      // It never reaches zero, so a thin thing that no path met takes the likeliest light.
      const float weight = 1 / sqr(sqr(sqr(1 + 0.125F * (kPerDistance * dot(away, away) + unlike))));
      sum += weight * tap.light;
      total += weight;
    }
    sum /= total;
    const SurfaceColors colors = gbuffer.colors[i];
    const bool plain = surface.kind == SurfaceSample::Kind::kPlain;
    picture[i] = {vec3(sum) * colors.factor + colors.emitted, plain ? sum.w : depth > 0 ? 1 : 0};
  }
};

}  // namespace

View<const vec4> Upscaler::run(const Device& device, const FilmView& denoised, const GBuffer& gbuffer) {
  const PixelGrid grid(gbuffer.size, gbuffer.upscale());
  const std::size_t pixels = pixel_count(gbuffer.size);
  taps_.reserve(device, denoised.pixels.size);
  picture_.reserve(device, pixels);
  launch(device, denoised.pixels.size, GatherTaps{denoised, gbuffer, grid, taps_.data()});
  launch(device, pixels, Upscale{gbuffer, {gbuffer.size, 1}, grid, taps_.data(), picture_.data()});
  return {picture_.data(), pixels};
}

}  // namespace lucida::kernels
