// An edge-avoiding wavelet filter guided by albedo, normals, depth and variance (Dammertz and others 2010,
// Schied and others 2017). It blurs only differences that noise can explain, so it fades as a picture
// converges.
#pragma once

#include "kernels/denoise/demodulation.h"

namespace lucida::kernels {

class Denoiser {
 public:
  /// Takes the memory for pictures of this size now: 68 bytes a pixel.
  void reserve(const Device& device, ivec2 size);
  /// Queues the filter. The result is valid until the next call.
  View<const vec4> run(const Device& device, const FilmView& film);

 private:
  Demodulator demodulator_;
  Buffer<float> planes_;
};

}  // namespace lucida::kernels
