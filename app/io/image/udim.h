// UDIM sets: textures that are a file for each square of the UV plane.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "kernels/material/material.h"
#include "kernels/texture/texture_image.h"

namespace lucida::io {

struct TileFile {
  /// As UdimTile::place.
  ivec2 place{0};
  std::filesystem::path path;
};

/// The file's name has a token such as <UDIM>, <UVTILE>, or <U> and <V>.
bool names_tiles(const std::filesystem::path& pattern);
/// Those of the files whose names fit the pattern's, in any letter case: one for each place, in order.
std::vector<TileFile> matching_tiles(const std::filesystem::path& pattern,
                                     std::span<const std::filesystem::path> files);

/// The size of the atlas of some tiles. Throws if they cannot be joined.
ivec2 atlas_size(std::span<const UdimTile> tiles);
/// One image for the rectangle that the tiles span, so that a lookup is as for any other texture. Each tile
/// gets the size and the precision of the finest. Where there is none, the slot has no effect.
TextureImage join_tiles(std::span<const UdimTile> tiles, kernels::Map slot);

}  // namespace lucida::io
