// libFuzzer's entry to the picture decoders, and to the readers of the settings in PNG and EXR files.
#include <cstddef>
#include <cstdint>

#include "app/io/image/image_io.h"
#include "kernels/core/error.h"

namespace {

template <class Decode>
void attempt(Decode decode, std::span<const lucida::u8> bytes) {
  try {
    decode(bytes, "input");
  } catch (const lucida::Error&) {
    return;  // a refusal is a right answer
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  attempt(lucida::io::decode_settings, {data, size});
  // A small file can rightly hold a large plain picture, which would only slow the search.
  if (lucida::io::declared_pixels({data, size}) > 1U << 22) return 0;
  // Takes every format that a texture can have, too.
  attempt(lucida::io::decode_float_image, {data, size});
  return 0;
}
