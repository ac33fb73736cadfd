#include "app/image/image_size.h"

#include <cstdlib>
#include <memory>

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include "app/files/byte_reader.h"
#include "app/image/codecs.h"

namespace lucida {
namespace {

ivec2 declared_size(std::span<const u8> bytes) {
  const std::string_view head = as_text(bytes);
  ByteReader in(bytes);
  if (head.starts_with(kPngSignature)) {
    const u8* header = in.take(24).data();
    return checked_image_size(png_get_uint_32(header + 16), png_get_uint_32(header + 20));
  }
  if (head.starts_with("\xff\xd8")) {
    const std::unique_ptr<void, decltype(&tj3Destroy)> codec(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    tj3DecompressHeader(codec.get(), bytes.data(), bytes.size());
    return checked_image_size(tj3Get(codec.get(), TJPARAM_JPEGWIDTH),
                              tj3Get(codec.get(), TJPARAM_JPEGHEIGHT));
  }
  if (head.starts_with("RIFF")) {
    ivec2 size(0);
    WebPGetInfo(bytes.data(), bytes.size(), &size.x, &size.y);
    return checked_image_size(size.x, size.y);
  }
  if (head.starts_with("BM")) {
    in.take(18);
    const auto size = in.read<ivec2>();
    return checked_image_size(size.x, std::abs(std::int64_t{size.y}));
  }
  if (!looks_like_tga(bytes)) return ivec2(0);
  in.take(12);
  const auto width = in.read<u16>();
  return checked_image_size(width, in.read<u16>());
}

}  // namespace

u64 declared_pixels(std::span<const u8> bytes) {
  try {
    const ivec2 size = declared_size(bytes);
    return static_cast<u64>(size.x) * size.y;
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace lucida
