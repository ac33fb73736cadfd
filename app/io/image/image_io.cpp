#include "app/io/image/image_io.h"

#include <algorithm>
#include <cmath>

#include "app/base/naming.h"
#include "app/io/image/codecs.h"
#include "app/io/image/exr.h"
#include "kernels/core/color.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::io {
namespace {

struct TextureFormat {
  ivec2 (*size)(std::span<const u8>);
  Image8 (*decode)(std::span<const u8>);
};

/// `expected` lists the formats, for the message if it is none of them.
TextureFormat format_of(std::span<const u8> bytes, const char* expected = "a PNG, JPEG, WebP, BMP or TGA") {
  const std::string_view head = as_text(bytes);
  if (head.starts_with(kPngSignature)) return {png_size, decode_png};
  if (head.starts_with("\xff\xd8")) return {jpeg_size, decode_jpeg};
  if (head.starts_with("RIFF")) return {webp_size, decode_webp};
  if (head.starts_with("BM")) return {bmp_size, decode_bmp};
  if (looks_like_tga(bytes)) return {tga_size, decode_tga};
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
  if (width < 1 || height < 1) throw Error(formatted("a picture of {} x {} pixels is empty", width, height));
  if (width > kMaxImageSide || height > kMaxImageSide || width * height > kMaxImagePixels) {
    throw Error(formatted("a picture of {} x {} pixels is over the limit of {} a side and {} in all", width,
                          height, kMaxImageSide, kMaxImagePixels));
  }
  return {width, height};
}

Image8 decode_image(std::span<const u8> bytes, const std::string& name) {
  return naming(name, [&] { return format_of(bytes).decode(bytes); });
}

u64 declared_pixels(std::span<const u8> bytes) {
  try {
    return pixel_count(format_of(bytes).size(bytes));
  } catch (const Error&) {
    return 0;
  }
}

Image8 read_image(const std::filesystem::path& path) { return decode_image(read_file(path), path.string()); }

ImageF decode_float_image(std::span<const u8> bytes, const std::string& name) {
  return naming(name, [&] {
    const std::string_view head = as_text(bytes);
    if (head.starts_with("#?")) return decode_radiance(bytes);
    if (head.starts_with(kExrSignature)) return decode_exr(bytes);
    if (head.starts_with("PF") || head.starts_with("Pf")) return decode_pfm(bytes);
    return to_linear(format_of(bytes, "an HDR, EXR, PFM, PNG, JPEG, WebP, BMP or TGA").decode(bytes));
  });
}

ImageF read_float_image(const std::filesystem::path& path) {
  return decode_float_image(read_file(path), path.string());
}

ImageF read_environment(const std::filesystem::path& path) {
  // Far above any real light, and low enough for sums of it to stay finite.
  constexpr float kBrightest = 1e18F;
  ImageF image = read_float_image(path);
  float brightest = 0;
  for (const vec4& texel : image.pixels) {
    for (const float value : {texel.x, texel.y, texel.z}) {
      if (std::isfinite(value)) brightest = std::max(brightest, std::min(value, kBrightest));
    }
  }
  const auto usable = [brightest](float value) { return value > 0 ? std::min(value, brightest) : 0; };
  for (vec4& texel : image.pixels) texel = {usable(texel.x), usable(texel.y), usable(texel.z), 1};
  return image;
}

std::optional<std::string> decode_settings(std::span<const u8> bytes, const std::string& name) {
  return naming(name, [&]() -> std::optional<std::string> {
    if (as_text(bytes).starts_with(kPngSignature)) return decode_png_settings(bytes);
    if (!as_text(bytes).starts_with(kExrSignature)) return std::nullopt;
    const ExrTexts texts = decode_exr_header(bytes).texts;
    const auto found = texts.find(kSettingsKey);
    return found != texts.end() ? std::optional(found->second) : std::nullopt;
  });
}

std::optional<std::string> read_settings(const std::filesystem::path& path) {
  const Bytes head = read_file(path, 4);
  if (as_text(head) != kPngSignature && as_text(head) != kExrSignature) return std::nullopt;
  return decode_settings(read_file(path), path.string());
}

bool is_float_output(const std::filesystem::path& path) {
  const std::string kind = extension_of(path);
  if (kind == ".exr" || kind == ".pfm") return true;
  if (kind == ".png" || kind == ".jpg" || kind == ".jpeg") return false;
  throw UsageError(path.string() + ": a picture's name must end in .png, .jpg, .exr or .pfm");
}

void write_image(const std::filesystem::path& path, const Image8& image, const std::string& settings) {
  if (is_float_output(path)) throw UsageError(path.string() + ": an 8-bit picture is saved as .png or .jpg");
  write_file(path, naming(path.string(), [&] {
               return extension_of(path) == ".png" ? encode_png(image, settings) : encode_jpeg(image);
             }));
}

void write_image(const std::filesystem::path& path, const ImageF& image, const std::string& settings) {
  if (!is_float_output(path)) throw UsageError(path.string() + ": radiance is saved as .exr or .pfm");
  write_file(path, naming(path.string(), [&] {
               if (extension_of(path) == ".pfm") return encode_pfm(image);
               return encode_exr(image.size, color_channels(image, false), {{kSettingsKey, settings}});
             }));
}

}  // namespace lucida::io
