// Makes a full-size picture of a smaller denoised one. Only the light is interpolated, between pixels that
// saw the same surface (Kopf and others 2007); edges, textures and lamps come from the G-buffer.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/film/film_view.h"
#include "kernels/film/gbuffer.h"

namespace lucida::kernels {

class Upscaler {
 public:
  /// `denoised` is the frame's film with denoised pixels. The result is valid until the next call.
  View<const vec4> run(const Device& device, const FilmView& denoised, const GBuffer& gbuffer);

  struct alignas(16) Tap {
    /// With alpha.
    vec4 light;
    vec3 normal;
    /// Its kind is in the last two bits.
    float depth;
  };

 private:
  Buffer<Tap> taps_;
  Buffer<vec4> picture_;
};

}  // namespace lucida::kernels
