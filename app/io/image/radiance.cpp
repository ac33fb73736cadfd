// Radiance .hdr files (Ward, "Real Pixels", Graphics Gems II).
#include <sstream>

#include "app/base/byte_reader.h"
#include "app/io/image/codecs.h"

namespace lucida::io {
namespace {

using Rgbe = glm::vec<4, u8>;

void read_channel_runs(ByteReader& in, std::span<Rgbe> row) {
  for (int channel = 0; channel < 4; ++channel) {
    for (std::size_t x = 0; x < row.size();) {
      const auto code = in.read<u8>();
      const bool repeat = code > 128;
      const std::size_t count = repeat ? code - 128 : code;
      if (count == 0 || count > row.size() - x) throw Error("broken HDR: a run leaves its row");
      const std::span<const u8> values = in.take(repeat ? 1 : count);
      for (std::size_t i = 0; i < count; ++i) row[x++][channel] = values[repeat ? 0 : i];
    }
  }
}

void read_row(ByteReader& in, std::span<Rgbe> row) {
  in.require(4);
  const std::span<const u8> start = in.rest();
  if (row.size() >= 8 && start[0] == 2 && start[1] == 2 && start[2] < 128) {
    if (256U * start[2] + start[3] != row.size()) throw Error("broken HDR: a row has the wrong length");
    in.take(4);
    read_channel_runs(in, row);
  } else {
    for (Rgbe& pixel : row) pixel = in.read<Rgbe>();
  }
}

}  // namespace

ImageF decode_radiance(std::span<const u8> bytes) {
  ByteReader in(bytes);
  for (std::string_view line = in.line(); !line.empty(); line = in.line()) {
    if (line.starts_with("FORMAT=32-bit_rle_xyze")) throw Error("HDR files in XYZ colour are not supported");
  }
  std::istringstream resolution{std::string(in.line())};
  std::string y_axis;
  std::string x_axis;
  std::int64_t width = 0;
  std::int64_t height = 0;
  resolution >> y_axis >> height >> x_axis >> width;
  if (!resolution || (y_axis != "-Y" && y_axis != "+Y") || (x_axis != "+X" && x_axis != "-X")) {
    throw Error("broken HDR: expected a size such as \"-Y 512 +X 1024\"");
  }
  const ivec2 size = checked_image_size(width, height);
  in.require(width * height / 16);  // the longest runs hold 127 pixels in 8 bytes

  ImageF image(size);
  std::vector<Rgbe> row(size.x);
  for (int y = 0; y < size.y; ++y) {
    read_row(in, row);
    vec4* out = &image.at(0, y_axis == "-Y" ? y : size.y - 1 - y);
    const bool from_left = x_axis == "+X";
    for (int x = 0; x < size.x; ++x) {
      const float scale = row[x].w == 0 ? 0 : std::ldexp(1.0F, row[x].w - 136);
      out[from_left ? x : size.x - 1 - x] = vec4(vec3(row[x]) * scale, 1);
    }
  }
  return image;
}

}  // namespace lucida::io
