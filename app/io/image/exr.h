// OpenEXR files with any named channels of 32-bit floats, and texts in their header. Errors give the cause
// alone.
#pragma once

#include <map>
#include <set>

#include "app/base/file_bytes.h"
#include "kernels/core/pixels.h"

namespace lucida::io {

/// Where one channel's values are in memory, rows from top to bottom.
struct ExrChannel {
  std::string name;
  const float* first;
  /// Bytes from one pixel to the next.
  std::size_t stride;
};

using ExrTexts = std::map<std::string, std::string>;

struct ExrHeader {
  ivec2 size{0};
  std::set<std::string> channels;
  ExrTexts texts;
  /// It says that it holds the six faces of a cube.
  bool cube_map = false;
};

/// R, G, B and, if asked for, A.
std::vector<ExrChannel> color_channels(const ImageF& image, bool alpha);

/// Throws unless the file is whole, so its size is safe to allocate.
ExrHeader decode_exr_header(std::span<const u8> bytes);
/// Overwrites the channels' values, which hold `size` pixels; with 1 where the file lacks the channel.
void decode_exr_channels(std::span<const u8> bytes, ivec2 size, std::span<const ExrChannel> channels);
/// Without loss, tagged Rec. 709. Empty texts are left out.
Bytes encode_exr(ivec2 size, std::span<const ExrChannel> channels, const ExrTexts& texts = {});

}  // namespace lucida::io
