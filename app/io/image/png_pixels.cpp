#include "app/io/image/png_pixels.h"

#include <algorithm>
#include <array>

#include <png.h>
#include <zlib.h>

#include "kernels/exec/parallel.h"

namespace lucida::io {
namespace {

u8 paeth(u8 left, u8 above, u8 corner) {
  const auto distance = [](int a, int b) {
    return static_cast<u16>(std::abs(static_cast<std::int16_t>(a - b)));
  };
  const u16 from_left = distance(above, corner);
  const u16 from_above = distance(left, corner);
  const u16 from_corner = distance(left + above, 2 * corner);
  const u8 other = from_above <= from_corner ? above : corner;
  return from_left <= std::min(from_above, from_corner) ? left : other;
}

/// Each row gets the filter that leaves the least sum of magnitudes, as the PNG specification suggests.
Bytes filtered_rows(const Image8& image, int channels, int top, int bottom) {
  const int length = image.size.x * channels;
  // Both start with a pixel of zeros, to the left of the picture, and end with room for an unwanted alpha.
  Bytes row(channels + length + 1);
  Bytes previous(row);
  Bytes trial(length);
  Bytes filtered(pixel_count({length + 1, bottom - top}));
  for (int y = std::max(top - 1, 0); y < bottom; ++y) {
    std::swap(row, previous);
    for (int x = 0; x < image.size.x; ++x)
      std::memcpy(&row[(x + 1) * channels], &image.at(x, y), sizeof(Rgba8));
    if (y < top) continue;

    u8* best = &filtered[pixel_count({length + 1, y - top})];
    u32 least = UINT32_MAX;
    const auto consider = [&](u8 filter, auto predict) {
      const u8* left = row.data();
      const u8* corner = previous.data();
      const u8* own = left + channels;
      const u8* above = corner + channels;
      u8* residual = trial.data();
      u32 sum = 0;
      for (int i = 0, count = length; i < count; ++i) {
        const auto difference = static_cast<u8>(own[i] - predict(left[i], above[i], corner[i]));
        residual[i] = difference;
        sum += std::min(difference, static_cast<u8>(-difference));
      }
      if (sum >= least) return;
      least = sum;
      best[0] = filter;
      std::ranges::copy(trial, best + 1);
    };
    consider(PNG_FILTER_VALUE_NONE, [](u8, u8, u8) { return 0; });
    consider(PNG_FILTER_VALUE_SUB, [](u8 left, u8, u8) { return left; });
    consider(PNG_FILTER_VALUE_UP, [](u8, u8 above, u8) { return above; });
    consider(PNG_FILTER_VALUE_AVG, [](u8 left, u8 above, u8) { return (left + above) / 2; });
    consider(PNG_FILTER_VALUE_PAETH, [](u8 left, u8 above, u8 corner) { return paeth(left, above, corner); });
  }
  return filtered;
}

/// Deflate blocks that end on a whole byte, so that the next strip's can follow them.
Bytes deflated(Bytes& bytes, bool last) {
  constexpr int kFlushBytes = 16;
  Bytes blocks(deflateBound(nullptr, bytes.size()) + kFlushBytes);
  z_stream stream{.next_in = bytes.data(),
                  .avail_in = static_cast<uInt>(bytes.size()),
                  .next_out = blocks.data(),
                  .avail_out = static_cast<uInt>(blocks.size())};
  // A render has few repeats besides runs, and the search for them would take most of the time.
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
    throw std::bad_alloc();
  deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
  deflateEnd(&stream);
  return {blocks.data(), stream.next_out};
}

}  // namespace

std::vector<Bytes> compress_png_pixels(const Image8& image, int channels) {
  if (image.pixels.empty()) return {};
  constexpr int kStripBytes = 1 << 17;
  const int rows = ceil_div(kStripBytes, image.size.x * channels);
  std::vector<Bytes> strips(ceil_div(image.size.y, rows));
  std::vector<std::pair<uLong, z_off_t>> checksums(strips.size());
  parallel_for(strips.size(), [&](std::size_t i) {
    const int top = static_cast<int>(i) * rows;
    Bytes bytes = filtered_rows(image, channels, top, std::min(top + rows, image.size.y));
    checksums[i] = {adler32_z(1, bytes.data(), bytes.size()), bytes.size()};
    strips[i] = deflated(bytes, i + 1 == strips.size());
  });

  // A header before them and a checksum after them make the strips one zlib stream.
  uLong whole = 1;
  for (const auto& [checksum, length] : checksums) whole = adler32_combine(whole, checksum, length);
  std::array<u8, 4> trailer{};
  png_save_uint_32(trailer.data(), whole);
  strips.front().insert(strips.front().begin(), {0x78, 0x01});
  strips.back().insert(strips.back().end(), trailer.begin(), trailer.end());
  return strips;
}

}  // namespace lucida::io
