// Reads the network's weights from a tensor archive (TZA), and packs them for the tensor cores.
#pragma once

#include <span>
#include <vector>

#include "kernels/denoise/network_layers.h"

namespace lucida::kernels::unet {

/// Colour, albedo and normal.
constexpr int kInputChannels = 9;

struct Weights {
  PerTensor<int> planes{};
  /// Layer after layer, and in each, output plane after output plane.
  std::vector<Tap> taps;
  std::vector<float> biases;
};

/// Throws an Error if the archive is damaged or holds another network.
Weights read_weights(std::span<const std::byte> archive);

}  // namespace lucida::kernels::unet
