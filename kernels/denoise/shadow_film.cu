#include "kernels/denoise/pixel_grid.h"
#include "kernels/denoise/shadow_film.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

struct ShowThrough {
  FilmView film;
  PixelGrid grid;
  vec4* pixels;
  Aovs* aovs;

  LUCIDA_HD void operator()(std::size_t i) const {
    // Shadows have no albedo, so at an edge the albedo falls with the object's share of the pixel.
    float whole = 0;
    for (int n = 0; n < 9; ++n)
      whole = glm::max(whole, average(film.aovs[grid.index(grid.pixel(i) + ivec2(n % 3, n / 3) - 1)].albedo));
    const float alpha = film.pixels[i].w;
    const float covered = alpha == 1 ? 1 : whole > 0 ? average(film.aovs[i].albedo) / whole : 0;
    pixels[i] = vec4(1 - alpha);
    aovs[i] = {.albedo = vec3(1 - covered), .normal = film.aovs[i].normal};
  }
};

struct TakeShadows {
  /// The network lays a haze of less than this over the open ground.
  static constexpr float kHaze = 0.012F;

  FilmView film;
  PixelGrid grid;
  const vec4* denoised;
  vec4* alphas;

  LUCIDA_HD void operator()(std::size_t i) const {
    bool shaded = false;
    for (int n = 0; n < 25; ++n) {
      const std::size_t other = grid.index(grid.pixel(i) + ivec2(n % 5, n / 5) - 2);
      shaded |= fabsf(film.pixels[other].w) > 1e-4F && film.is_shadow(other);
    }
    const float raw = film.pixels[i].w;
    const float smooth = clamp01(1 - average(vec3(denoised[i])));
    alphas[i].w = !shaded || (raw == 1 && !film.is_shadow(i)) ? clamp01(raw)
                                                              : smooth * glm::smoothstep(0.0F, kHaze, smooth);
  }
};

}  // namespace

void ShadowFilm::reserve(const Device& device, ivec2 size) {
  pixels_.reserve(device, pixel_count(size));
  aovs_.reserve(device, pixel_count(size));
}

FilmView ShadowFilm::of(const Device& device, const FilmView& film) {
  reserve(device, film.size);
  const std::size_t count = film.pixels.size;
  launch(device, count, ShowThrough{film, {film.size, 1}, pixels_.data(), aovs_.data()});
  return {{pixels_.data(), count}, {aovs_.data(), count}, film.size};
}

View<const vec4> ShadowFilm::alpha(const Device& device, const FilmView& film, View<const vec4> denoised) {
  launch(device, film.pixels.size, TakeShadows{film, {film.size, 1}, denoised.data, pixels_.data()});
  return {pixels_.data(), film.pixels.size};
}

}  // namespace lucida::kernels
