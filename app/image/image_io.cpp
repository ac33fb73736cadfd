#include "app/image/image_io.h"

#include <algorithm>

#include "app/image/codecs.h"
#include "kernels/core/color.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

template <class Work>
auto naming(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw Error(name + ": " + error.what());
  }
}

std::string extension(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

Image8 decode_any(std::span<const u8> bytes, const char* expected) {
  const std::string_view head = as_text(bytes);
  if (head.starts_with("\x89PNG")) return decode_png(bytes);
  if (head.starts_with("\xff\xd8")) return decode_jpeg(bytes);
  if (head.starts_with("RIFF")) return decode_webp(bytes);
  if (head.starts_with("BM")) return decode_bmp(bytes);
  if (looks_like_tga(bytes)) return decode_tga(bytes);
  throw Error(bytes.empty() ? "the file is empty" : std::string("not ") + expected + " picture");
}

ImageF to_linear(const Image8& image) {
  ImageF linear(image.size);
  std::ranges::transform(image.pixels, linear.pixels.begin(), [](Rgba8 pixel) {
    const vec4 c = vec4(pixel.r, pixel.g, pixel.b, pixel.a) / 255.0F;
    return vec4(srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z), c.w);
  });
  return linear;
}

}  // namespace

ivec2 checked_image_size(std::int64_t width, std::int64_t height) {
  constexpr std::int64_t kMaxSide = 32768;
  constexpr std::int64_t kMaxPixels = std::int64_t{16384} * 16384;
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide || width * height > kMaxPixels) {
    throw Error("a picture of " + std::to_string(width) + " x " + std::to_string(height) +
                " pixels is outside the supported range");
  }
  return {width, height};
}

Image8 decode_image(std::span<const u8> bytes, const std::string& name) {
  return naming(name, [&] { return decode_any(bytes, "a PNG, JPEG, WebP, BMP or TGA"); });
}

Image8 read_image(const std::filesystem::path& path) { return decode_image(read_file(path), path.string()); }

ImageF read_float_image(const std::filesystem::path& path) {
  const Bytes bytes = read_file(path);
  return naming(path.string(), [&] {
    const std::string_view head = as_text(bytes);
    if (head.starts_with("#?")) return decode_radiance(bytes);
    if (head.starts_with("v/1\x01")) return decode_exr(bytes);
    if (head.starts_with("PF") || head.starts_with("Pf")) return decode_pfm(bytes);
    return to_linear(decode_any(bytes, "an HDR, EXR, PFM, PNG, JPEG or WebP"));
  });
}

bool is_float_output(const std::filesystem::path& path) {
  const std::string kind = extension(path);
  if (kind == ".exr" || kind == ".pfm") return true;
  if (kind == ".png" || kind == ".jpg" || kind == ".jpeg") return false;
  throw UsageError(path.string() + ": a picture's name must end in .png, .jpg, .exr or .pfm");
}

void write_image(const std::filesystem::path& path, const Image8& image) {
  if (is_float_output(path)) throw UsageError(path.string() + ": an 8-bit picture is saved as .png or .jpg");
  const auto encode = extension(path) == ".png" ? encode_png : encode_jpeg;
  write_file(path, naming(path.string(), [&] { return encode(image); }));
}

void write_image(const std::filesystem::path& path, const ImageF& image) {
  if (!is_float_output(path)) throw UsageError(path.string() + ": radiance is saved as .exr or .pfm");
  const auto encode = extension(path) == ".exr" ? encode_exr : encode_pfm;
  write_file(path, naming(path.string(), [&] { return encode(image); }));
}

}  // namespace lucida
