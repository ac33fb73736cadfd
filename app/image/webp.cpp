// WebP through libwebp.
#include <webp/decode.h>

#include "app/image/byte_reader.h"
#include "app/image/codecs.h"
#include "kernels/core/error.h"

namespace lucida {

Image8 decode_webp(std::span<const u8> bytes) {
  ByteReader riff(bytes);
  riff.take(4);
  riff.require(riff.read<u32>());
  int width = 0;
  int height = 0;
  if (WebPGetInfo(bytes.data(), bytes.size(), &width, &height) == 0) throw Error("broken WebP header");
  Image8 image(checked_image_size(width, height));
  if (WebPDecodeRGBAInto(bytes.data(), bytes.size(), &image.at(0, 0).r, 4 * image.pixels.size(), 4 * width) ==
      nullptr) {
    throw Error("broken or animated WebP");
  }
  return image;
}

}  // namespace lucida
