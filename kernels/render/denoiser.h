// An edge-avoiding wavelet filter guided by albedo, normals, depth and variance (Dammertz and others 2010,
// Schied and others 2017). It blurs only differences that noise can explain, so it fades as a picture
// converges.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/render/guide.h"

namespace lucida {

class Denoiser {
 public:
  /// Queues the filter. The result is valid until the next call.
  View<const vec4> run(const Device& device, View<const vec4> film, View<const Guide> guides, ivec2 size,
                       int samples);

 private:
  Buffer<vec4> shapes_;
  Buffer<vec4> lights_[2];
};

}  // namespace lucida
