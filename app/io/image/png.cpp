// PNG through libpng. It reports errors by longjmp, so nothing that needs a destructor is alive in a frame
// that calls it after setjmp.
#include <algorithm>
#include <csetjmp>

#include <png.h>

#include "app/base/byte_reader.h"
#include "app/io/image/codecs.h"
#include "app/io/image/png_pixels.h"

namespace lucida::io {
namespace {

void keep_error(png_structp png, const char* message) {
  *static_cast<std::string*>(png_get_error_ptr(png)) = message;
  png_longjmp(png, 1);
}

void ignore_warning(png_structp /*png*/, const char* /*message*/) {}

/// The compressed pixels that the file holds. Throws if it ends inside a chunk.
u64 pixel_bytes(std::span<const u8> bytes) {
  ByteReader in(bytes);
  in.take(8);
  u64 total = 0;
  while (!in.rest().empty()) {
    const std::span<const u8> head = in.take(8);
    const u32 length = png_get_uint_32(head.data());
    const std::string_view type = as_text(head.subspan(4));
    if (type == "IEND") break;
    in.take(u64{length} + 4);
    if (type == "IDAT") total += length;
  }
  return total;
}

// libpng's simplified reader converts gamma, which would bend normal and roughness maps. This one returns
// the stored values.
class PngReader {
 public:
  explicit PngReader(std::span<const u8> bytes)
      : rest_(bytes),
        pixel_bytes_(pixel_bytes(bytes)),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &message_, keep_error, ignore_warning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours are lower, and name themselves
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  template <class Texel>
  void read(Image<Texel>& image) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error("broken PNG: " + message_);
    skip_optional_chunks();
    png_read_info(png_, info_);
    const ivec2 size =
        checked_image_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    constexpr u64 kBestDeflateRatio = 1032;
    if (png_get_rowbytes(png_, info_) * size.y > kBestDeflateRatio * pixel_bytes_) throw Error(kCutShort);
    png_set_expand(png_);
    png_set_swap(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    if (png_get_rowbytes(png_, info_) != size.x * sizeof(Texel)) throw Error("broken PNG header");
    image = Image<Texel>(size);
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < size.y; ++y) png_read_row(png_, reinterpret_cast<u8*>(&image.at(0, y)), nullptr);
    }
  }

  /// Those before the pixels. They last as long as the reader.
  std::span<const png_text> texts() {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error("broken PNG: " + message_);
    skip_optional_chunks();
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT, as_bytes("iTXt").data(), 1);
    png_set_crc_action(png_, PNG_CRC_DEFAULT, PNG_CRC_ERROR_QUIT);
    // A chunk of text may be as long as the file, but a short one may not inflate without end.
    png_set_chunk_malloc_max(png_, rest_.size() + 1'000'000);
    png_set_chunk_cache_max(png_, 16);
    png_read_info(png_, info_);
    png_textp list = nullptr;
    const int count = png_get_text(png_, info_, &list, nullptr);
    return {list, static_cast<std::size_t>(count)};
  }

 private:
  /// All but the palette's alpha.
  void skip_optional_chunks() { png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1); }

  static void on_read(png_structp png, png_bytep out, std::size_t count) {
    std::span<const u8>& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, kCutShort);
    std::copy_n(rest.begin(), count, out);
    rest = rest.subspan(count);
  }

  std::span<const u8> rest_;
  u64 pixel_bytes_;
  std::string message_;
  png_structp png_;
  png_infop info_;
};

class PngWriter {
 public:
  explicit PngWriter(Bytes& bytes)
      : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, &message_, keep_error, ignore_warning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_write_fn(png_, &bytes, on_write, [](png_structp) {});
  }
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png_, &info_); }

  void write(ivec2 size, bool opaque, std::span<const Bytes> pixels, const std::string& settings) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error(message_);
    png_set_IHDR(png_, info_, size.x, size.y, 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
    const png_text text{.compression = PNG_ITXT_COMPRESSION_NONE,
                        .key = const_cast<char*>(kSettingsKey),
                        .text = const_cast<char*>(settings.c_str())};
    if (!settings.empty()) png_set_text(png_, info_, &text, 1);
    png_write_info(png_, info_);
    for (const Bytes& chunk : pixels)
      png_write_chunk(png_, as_bytes("IDAT").data(), chunk.data(), chunk.size());
    png_write_chunk(png_, as_bytes("IEND").data(), nullptr, 0);
  }

 private:
  static void on_write(png_structp png, png_bytep data, std::size_t count) {
    Bytes& bytes = *static_cast<Bytes*>(png_get_io_ptr(png));
    bytes.insert(bytes.end(), data, data + count);
  }

  std::string message_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

PictureHeader png_header(std::span<const u8> bytes) {
  const u8* header = ByteReader(bytes).take(25).data();
  return {checked_image_size(png_get_uint_32(header + 16), png_get_uint_32(header + 20)),
          header[24] == 16 ? sizeof(Rgba16) : sizeof(Rgba8)};
}

TextureImage decode_png(std::span<const u8> bytes) {
  const auto read = [bytes](auto image) -> TextureImage {
    PngReader(bytes).read(image);
    return image;
  };
  return png_header(bytes).texel_bytes == sizeof(Rgba16) ? read(Image16()) : read(Image8());
}

std::optional<std::string> decode_png_settings(std::span<const u8> bytes) {
  PngReader reader(bytes);
  for (const png_text& text : reader.texts()) {
    if (std::string_view(text.key) == kSettingsKey) return text.text;
  }
  return std::nullopt;
}

Bytes encode_png(const Image8& image, const std::string& settings) {
  const bool opaque = std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; });
  Bytes bytes;
  PngWriter(bytes).write(image.size, opaque, compress_png_pixels(image, opaque ? 3 : 4), settings);
  return bytes;
}

}  // namespace lucida::io
