#include "app/io/image/image_io.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>

#include "app/base/naming.h"
#include "app/base/wording.h"
#include "app/io/image/codecs.h"
#include "app/io/image/cube_maps.h"
#include "app/io/image/exr.h"
#include "kernels/core/color.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kJpegSignature = "\xff\xd8";
/// Enough for an HDR file's header.
constexpr std::size_t kHeadSize = 4096;

struct PictureFormat {
  PictureHeader (*header)(std::span<const u8>);
  TextureImage (*decode)(std::span<const u8>, TextureUse);
  u64 (*zero_fill)(std::span<const u8>) = nullptr;
};

template <auto kDecode>
TextureImage for_any_use(std::span<const u8> bytes, TextureUse /*use*/) {
  return kDecode(bytes);
}

struct UnreadFormat {
  std::size_t offset;
  std::string_view signature;
  const char* name;
  const char* command = "magick IN OUT.png";
};

constexpr auto kUnreadFormats = std::to_array<UnreadFormat>({
    {1, "KTX 20", "KTX2", "ktx extract IN.ktx2 OUT.png"},
    {1, "KTX 11", "KTX", "ktx2ktx2 IN.ktx && ktx extract IN.ktx2 OUT.png"},
    {0, "DDS ", "DDS"},
    {0, "8BPS", "Photoshop", "magick 'IN.psd[0]' OUT.png"},
    {0, "GIF8", "GIF"},
    {4, "ftypavi", "AVIF"},
    {4, "ftyphei", "HEIC"},
    {4, "ftypmif1", "HEIF"},
    {4, "jP  ", "JPEG 2000"},
    {4, "JXL ", "JPEG XL"},
    {0, "\xff\x0a", "JPEG XL"},
});

[[noreturn]] void refuse_format(std::string_view file) {
  if (file.empty()) throw Error("the file is empty");
  if (file.starts_with("version https://git-lfs"))
    throw Error("it is a Git LFS pointer, not the picture: fetch that with `git lfs pull`");
  for (const UnreadFormat& format : kUnreadFormats) {
    if (file.substr(std::min(format.offset, file.size())).starts_with(format.signature))
      throw Error(formatted("{} pictures are not read: convert it with `{}`", format.name, format.command));
  }
  throw Error("not a PNG, JPEG, WebP, TIFF, BMP, TGA, EXR, HDR or PFM picture");
}

PictureFormat format_of(std::span<const u8> bytes) {
  const std::string_view head = as_text(bytes);
  if (head.starts_with(kPngSignature)) return {png_header, for_any_use<decode_png>};
  if (head.starts_with(kJpegSignature)) return {jpeg_header, for_any_use<decode_jpeg>};
  if (head.starts_with("RIFF")) return {webp_header, for_any_use<decode_webp>, webp_zero_fill};
  if (head.starts_with("BM")) return {bmp_header, for_any_use<decode_bmp>};
  for (const std::string_view tiff : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (head.starts_with(tiff)) return {tiff_header, for_any_use<decode_tiff>, tiff_zero_fill};
  }
  if (head.starts_with(kExrSignature)) return {exr_header, decode_exr_texture};
  if (head.starts_with("#?")) return {radiance_header, for_any_use<decode_radiance>};
  if (head.starts_with("PF") || head.starts_with("Pf")) return {pfm_header, for_any_use<decode_pfm>};
  if (looks_like_tga(bytes)) return {tga_header, for_any_use<decode_tga>};
  refuse_format(head);
}

/// The file is sound, but of a kind that is not read.
bool is_advice(std::string_view cause) {
  return cause.find(" not read") != std::string_view::npos || cause.find(" limit ") != std::string_view::npos;
}

/// Decoding fails if there are zeros in place of its pixels, as its first bytes show.
bool checks_itself(std::string_view head) {
  return head.starts_with(kPngSignature) || head.starts_with(kExrSignature) ||
         (head.starts_with("#?") && head.substr(0, kHeadSize).find("\n\2\2") != std::string_view::npos);
}

/// The C libraries report a failed allocation as they do a damaged file, but malloc has then set errno.
template <class Decode>
auto decoding(std::span<const u8> bytes, const std::string& name, const Decode& decode) {
  return naming(name, [&] {
    errno = 0;
    try {
      return decode();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      if (errno == ENOMEM) throw std::bad_alloc();
      throw Error(with_zero_tail(error.what(), is_advice(error.what()) ? 0 : zero_tail(bytes)));
    }
  });
}

ImageF to_linear(TextureImage image) {
  if (auto* floats = std::get_if<ImageF>(&image.texels)) return std::move(*floats);
  ImageF linear(image.size());
  vec4* out = linear.pixels.data();
  image.for_each_value([&out, encoded = !image.is_float()](vec4 c) {
    *out++ = encoded ? vec4(srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z), c.w) : c;
  });
  return linear;
}

ImageF fit_to_light(ImageF image) {
  // Far above any real light, and low enough for sums of it to stay finite.
  constexpr float kBrightest = 1e18F;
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

/// Its products with a material's factors must be finite too.
vec4 finite_texel(vec4 value) {
  constexpr float kLargest = 1e8F;
  for (int c = 0; c < 4; ++c) value[c] = std::isnan(value[c]) ? 0 : std::clamp(value[c], -kLargest, kLargest);
  return {vec3(value), clamp01(value.w)};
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

void unpremultiply(TextureImage& image) {
  image.change_values([](vec4 c) { return c.w > 0 && c.w < 1 ? vec4(vec3(c) / c.w, c.w) : c; });
}

TextureImage decode_texture(std::span<const u8> bytes, const std::string& name, TextureUse use) {
  TextureImage image = decoding(bytes, name, [&] { return format_of(bytes).decode(bytes, use); });
  if (image.is_float()) image.change_values(finite_texel);
  return image;
}

u64 declared_bytes(std::span<const u8> bytes) {
  try {
    const PictureHeader header = format_of(bytes).header(bytes);
    return pixel_count(header.size) * header.texel_bytes;
  } catch (const std::exception&) {
    return 0;
  }
}

std::string picture_flaw(std::span<const u8> bytes) {
  if (checks_itself(as_text(bytes))) return "";
  if (as_text(bytes).starts_with(kJpegSignature) && jpeg_lacks_end_marker(bytes))
    return "the JPEG has no end marker, so it may be cut short";
  try {
    const PictureFormat format = format_of(bytes);
    u64 zeros = stray_zeros(bytes, format.header(bytes).rows);
    if (zeros == 0 && format.zero_fill != nullptr) zeros = format.zero_fill(bytes);
    return zeros == 0 ? ""
                      : zero_fill_message("it has " + counted(zeros, "zero byte") + " in place of pixels");
  } catch (const Error&) {
    return "";  // decoding it gives the same error
  }
}

std::string picture_file_flaw(const std::filesystem::path& path) {
  return checks_itself(as_text(read_file(path, kHeadSize))) ? "" : picture_flaw(read_file(path));
}

Image8 to_eight_bits(const TextureImage& image) {
  if (const auto* bytes = std::get_if<Image8>(&image.texels)) return *bytes;
  Image8 result(image.size());
  Rgba8* out = result.pixels.data();
  image.for_each_value([&out, linear = image.is_float()](vec4 c) {
    set_texel(*out++, linear ? vec4(linear_to_srgb(c.x), linear_to_srgb(c.y), linear_to_srgb(c.z), c.w) : c);
  });
  return result;
}

ImageF decode_float_image(std::span<const u8> bytes, const std::string& name) {
  return decoding(bytes, name, [&] {
    if (as_text(bytes).starts_with(kExrSignature)) return decode_exr(bytes);
    return to_linear(format_of(bytes).decode(bytes, TextureUse::kColor));
  });
}

ImageF read_float_image(const std::filesystem::path& path) {
  return decode_float_image(read_file(path), path.string());
}

ImageF read_radiance(const std::filesystem::path& path) { return fit_to_light(read_float_image(path)); }

ImageF read_environment(const std::filesystem::path& path) {
  return decode_environment(read_file(path), path.string());
}

ImageF decode_environment(std::span<const u8> bytes, const std::string& name) {
  ImageF image = fit_to_light(decode_float_image(bytes, name));
  return naming(name, [&] {
    const bool tagged = as_text(bytes).starts_with(kExrSignature) && decode_exr_header(bytes).cube_map;
    return as_latitude_longitude(std::move(image), tagged);
  });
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
