// PNG through libpng.
#include <algorithm>
#include <csetjmp>

#include <png.h>

#include "app/image/codecs.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

// libpng's simplified reader converts gamma, which would bend normal and roughness maps. This one returns
// the stored values.
class PngReader {
 public:
  explicit PngReader(std::span<const u8> bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, on_read);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  // libpng reports errors by longjmp, so nothing that needs a destructor lives in this frame.
  void read(Image8& image) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error("broken PNG: " + message_);
    png_read_info(png_, info_);
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    image = Image8(checked_image_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_)));
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < image.size.y; ++y) png_read_row(png_, &image.at(0, y).r, nullptr);
    }
  }

 private:
  static void on_error(png_structp png, const char* message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->message_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep out, std::size_t count) {
    std::span<const u8>& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "the file is cut short");
    std::copy_n(rest.begin(), count, out);
    rest = rest.subspan(count);
  }

  std::span<const u8> rest_;
  std::string message_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Image8 decode_png(std::span<const u8> bytes) {
  Image8 image;
  PngReader(bytes).read(image);
  return image;
}

Bytes encode_png(const Image8& image) {
  const bool opaque = std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; });
  Bytes samples;
  samples.reserve(4 * image.pixels.size());
  for (const Rgba8 pixel : image.pixels) {
    for (const u8 sample : {pixel.r, pixel.g, pixel.b}) samples.push_back(sample);
    if (!opaque) samples.push_back(pixel.a);
  }

  // The simplified writer tags 8-bit pictures with an sRGB chunk.
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.size.x;
  header.height = image.size.y;
  header.format = opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  Bytes bytes(size);
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0) {
    throw Error(header.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace lucida
