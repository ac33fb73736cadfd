// Adds the light that earlier frames found on each surface to a frame's film (Schied and others 2017). It
// trusts them less where the light has changed by more than noise explains, and where reflections slide.
#pragma once

#include "kernels/denoise/demodulation.h"
#include "kernels/denoise/pixel_grid.h"
#include "kernels/film/gbuffer.h"

namespace lucida::kernels {

struct alignas(16) AccumulatedLight {
  /// As in Demodulated.
  vec3 light;
  float moment;
};

struct alignas(16) AccumulatedSurface {
  float depth;
  u32 normal;
  /// The light's variance over that of one sample: the inverse of the samples that it is worth.
  float uncertainty;
  /// From the pixel's centre to the mean position of its samples.
  glm::vec<2, std::int16_t> offset;
};

class TemporalAccumulator {
 public:
  /// `pixels` and `aovs` are those of `film`, and are overwritten. `relit` says that the light is known to
  /// have changed.
  void run(const Device& device, const FilmView& film, vec4* pixels, Aovs* aovs, const GBuffer& gbuffer,
           bool relit);
  /// By pixel, the samples that the last frame had of its own.
  const u8* own_samples() const { return own_samples_.data(); }
  /// Takes a still in place of the earlier frames: its film, and the denoised picture of that.
  void remember(const Device& device, const FilmView& film, View<const vec4> picture);
  void forget() { history_.grid = {}; }

 private:
  struct History {
    PixelGrid grid;
    Buffer<AccumulatedLight> lights;
    Buffer<AccumulatedSurface> surfaces;

    void resize(const Device& device, const PixelGrid& to);
  };

  History history_;
  History spare_;
  Demodulator demodulator_;
  Buffer<u8> own_samples_;
  Buffer<vec2> differences_;
  Buffer<vec4> tile_sums_;
  Buffer<float> tile_changes_;
};

}  // namespace lucida::kernels
