// The picture formats, in memory. Errors give the cause alone: image_io.cpp adds the file's name.
#pragma once

#include <optional>

#include "app/base/file_bytes.h"
#include "kernels/core/pixels.h"

namespace lucida::io {

constexpr std::string_view kPngSignature = "\x89PNG";
constexpr std::string_view kExrSignature = "v/1\x01";

/// The name of the PNG text chunk, and of the EXR attribute, that holds a captured picture's settings.
constexpr const char* kSettingsKey = "lucida.settings";

/// Room for a 32K environment.
constexpr int kMaxImageSide = 32768;
constexpr std::int64_t kMaxImagePixels = std::int64_t{1} << 29;

/// Throws if a header's size is empty or over the limits.
ivec2 checked_image_size(std::int64_t width, std::int64_t height);

/// Each is the checked size that the file's header declares.
ivec2 png_size(std::span<const u8> bytes);
ivec2 jpeg_size(std::span<const u8> bytes);
ivec2 webp_size(std::span<const u8> bytes);
ivec2 bmp_size(std::span<const u8> bytes);
ivec2 tga_size(std::span<const u8> bytes);

Image8 decode_png(std::span<const u8> bytes);
std::optional<std::string> decode_png_settings(std::span<const u8> bytes);
Image8 decode_jpeg(std::span<const u8> bytes);
Image8 decode_webp(std::span<const u8> bytes);
Image8 decode_bmp(std::span<const u8> bytes);
/// TGA has no signature, so this checks that the header makes sense.
bool looks_like_tga(std::span<const u8> bytes);
Image8 decode_tga(std::span<const u8> bytes);

ImageF decode_radiance(std::span<const u8> bytes);
ImageF decode_exr(std::span<const u8> bytes);
ImageF decode_pfm(std::span<const u8> bytes);

Bytes encode_png(const Image8& image, const std::string& settings = {});
/// JPEG has no alpha, so white shows through.
Bytes encode_jpeg(const Image8& image);
Bytes encode_pfm(const ImageF& image);

}  // namespace lucida::io
