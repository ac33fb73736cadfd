// The shadows in a clear picture's alpha, as a picture that the denoising network can take.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/film/film_view.h"

namespace lucida::kernels {

class ShadowFilm {
 public:
  /// 64 bytes a pixel.
  void reserve(const Device& device, ivec2 size);
  /// What a white background would show through the film, with black objects.
  FilmView of(const Device& device, const FilmView& film);
  /// The film's alpha in w, with its shadows taken from the denoised picture of of(), which this overwrites.
  View<const vec4> alpha(const Device& device, const FilmView& film, View<const vec4> denoised);

 private:
  Buffer<vec4> pixels_;
  Buffer<Aovs> aovs_;
};

}  // namespace lucida::kernels
