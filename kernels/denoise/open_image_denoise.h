// Denoising with Open Image Denoise's network, on the device that renders: Lucida's kernels with the
// library's weights on a GPU, and the library itself on the CPU.
#pragma once

#include <memory>

#include "kernels/denoise/oidn_library.h"
#include "kernels/denoise/shadow_film.h"

namespace lucida::kernels {

namespace unet {
class Network;
}  // namespace unet

class OpenImageDenoise {
 public:
  /// Throws an Error that says what to do if the library or its weights cannot be loaded.
  explicit OpenImageDenoise(Device device);
  ~OpenImageDenoise();

  /// Takes the memory for pictures of this size now: 16 bytes a pixel, and on a GPU at most 256 MiB more, or
  /// less if that is all there is. A transparent one needs a ShadowFilm's too.
  void reserve(ivec2 size, bool transparent = false);

  /// The result depends on this film alone, and is valid until the next call. On a GPU the work is only
  /// queued. On the CPU it takes seconds, and `progress` can cancel it.
  View<const vec4> run(const FilmView& film, Progress* progress = nullptr);

 private:
  void filter(const FilmView& film, View<const vec4> alpha, Progress* progress);

  Device device_;
  OidnLibrary library_;
  /// Null on the CPU.
  std::unique_ptr<unet::Network> network_;
  Buffer<vec4> picture_;
  ShadowFilm shadows_;
};

}  // namespace lucida::kernels
