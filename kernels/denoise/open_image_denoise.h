// Intel's Open Image Denoise, for finished pictures. It is loaded when first needed, so Lucida runs without
// it.
#pragma once

#include "kernels/core/progress.h"
#include "kernels/exec/buffer.h"
#include "kernels/film/film_view.h"

namespace lucida::kernels {

class OpenImageDenoise {
 public:
  /// Throws an Error that says what to do if the library cannot be loaded.
  explicit OpenImageDenoise(const char* library = "libOpenImageDenoise.so.2");

  /// Works on the CPU, whatever `device` is, in 40 bytes a pixel plus half a gigabyte. `progress` may be
  /// null.
  Buffer<vec4> run(const Device& device, const FilmView& film, Progress* progress) const;

 private:
  /// Stays loaded, since its threads outlive a run.
  void* library_;
};

}  // namespace lucida::kernels
