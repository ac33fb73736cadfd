// libFuzzer's entry to the picture decoders, and to the readers of the settings in PNG and EXR files.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "app/io/image/image_io.h"
#include "app/io/image/udim.h"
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

void as_texture(std::span<const lucida::u8> bytes, const std::string& name) {
  using namespace lucida;
  io::picture_flaw(bytes);
  const auto image = std::make_shared<const TextureImage>(io::decode_texture(bytes, name));
  image->for_each_value([](vec4 value) {
    if (!is_finite(vec3(value)) || !is_finite(value.w)) std::abort();
  });
  if (pixel_count(image->size()) < 64 && bytes.size() % 16 == 0)
    io::join_tiles(std::array{UdimTile{{0, 0}, image}, UdimTile{{1, 0}, image}}, kernels::kNormalMap);
}

void as_environment(std::span<const lucida::u8> bytes, const std::string& name) {
  lucida::io::decode_environment(bytes, name);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  attempt(lucida::io::decode_settings, {data, size});
  // A small file can rightly hold a large plain picture, which would only slow the search.
  if (lucida::io::declared_bytes({data, size}) > 1U << 24) return 0;
  attempt(as_texture, {data, size});
  attempt(as_environment, {data, size});
  return 0;
}
