// Cuts a picture into tiles whose tensors fit in a given amount of memory. Each tensor covers only the pixels
// that its tile depends on, so the overlap is wide in the cheap encoder and a few pixels in the costly
// decoder. The result does not depend on the tiles.
#pragma once

#include <vector>

#include "kernels/denoise/network_layers.h"

namespace lucida::kernels::unet {

struct Tile {
  /// The last is the tile's own part of the picture.
  PerTensor<Region> regions;
  /// Into the scratch memory, in Channels. Tensors that are not needed at the same time share it.
  PerTensor<std::size_t> offsets{};
};

struct Tiling {
  std::vector<Tile> tiles;
  /// In Channels.
  std::size_t scratch = 0;
};

/// As few tiles as fit in `max_bytes`, or the smallest ones worth having if none do.
Tiling plan_tiles(ivec2 size, const PerTensor<int>& planes, std::size_t max_bytes);

}  // namespace lucida::kernels::unet
