// Writes a small picture in each format into the current folder, for the picture fuzzer to start from.
#include <cstdio>

#include "app/base/file_bytes.h"
#include "app/io/image/image_io.h"

int main() try {
  using namespace lucida;
  using namespace std::string_view_literals;
  for (const std::string& settings :
       {std::string(), std::string(R"({"version":1})"), std::string(2000, 'x')}) {
    const std::string name = std::to_string(settings.size());
    for (const char* kind : {".png", ".jpg"})
      io::write_image(name + kind, Image8({3, 2}, {9, 99, 199, 128}), settings);
    for (const char* kind : {".exr", ".pfm"})
      io::write_image(name + kind, ImageF({3, 2}, vec4(0.5F)), settings);
  }
  write_file("a.hdr",
             as_bytes("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\210a\210b\210c\210\200"sv));
  write_file("a.tga", as_bytes("\0\0\12\0\0\0\0\0\0\0\0\0\2\0\2\0\30\0\203abc"sv));
  write_file("a.bmp",
             as_bytes("BM\72\0\0\0\0\0\0\0\66\0\0\0\50\0\0\0\1\0\0\0\1\0\0\0\1\0\30\0\0\0\0\0\4\0\0\0"
                      "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0abc\0"sv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
