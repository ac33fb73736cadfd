// One layer of the network, with its pooling, upsampling and concatenation.
#pragma once

#include "kernels/denoise/network_layers.h"
#include "kernels/exec/device.h"

namespace lucida::kernels::unet {

struct Convolution {
  Kind kind = Kind::kPlain;
  /// At half the resolution. It has no planes unless the layer upsamples.
  Tensor coarse;
  Tensor fine;
  const Tap* taps = nullptr;
  const float* biases = nullptr;
  Tensor result;
  /// The last layer writes the result's region of this picture instead.
  vec4* picture = nullptr;
  int picture_width = 0;

  LUCIDA_HD vec4& pixel(ivec2 at) const { return picture[pixel_count({picture_width, at.y}) + at.x]; }
};

/// Queues it on the GPU's tensor cores.
void convolve_on_gpu(const Device& gpu, const Convolution& layer);
/// The same sums in plain loops. It is slow, and lets all else be tested without a GPU.
void convolve_on_cpu(const Convolution& layer);

}  // namespace lucida::kernels::unet
