// Intel's Open Image Denoise library. It is loaded when first needed, so Lucida runs without it.
#pragma once

#include <span>

#include "kernels/core/progress.h"
#include "kernels/film/film_view.h"

namespace lucida::kernels {

class OidnLibrary {
 public:
  /// Throws an Error that says what to do if the library cannot be loaded.
  explicit OidnLibrary(const char* name = "libOpenImageDenoise.so.2");

  /// The tensor archive inside the library. Its symbol is not public, so this throws an Error if the
  /// installed version lacks it.
  std::span<const std::byte> weights() const;

  /// Denoises on the CPU, with half a gigabyte of scratch memory. `picture` gets the colours, and the alpha
  /// of `alpha`. All are in host memory, and `progress` may be null.
  void run(const FilmView& film, View<const vec4> alpha, View<vec4> picture, Progress* progress) const;

 private:
  /// Stays loaded, since its threads outlive a run.
  void* library_;
};

}  // namespace lucida::kernels
