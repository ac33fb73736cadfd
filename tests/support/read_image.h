// Reads back a picture that the program wrote.
#pragma once

#include "app/base/file_bytes.h"
#include "app/io/image/image_io.h"

namespace lucida::test {

inline Image8 read_image(const std::filesystem::path& path) {
  return io::to_eight_bits(io::decode_texture(read_file(path), path.string()));
}

}  // namespace lucida::test
