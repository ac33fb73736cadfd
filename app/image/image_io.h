// Reads and writes picture files. Failures throw an Error that names the file.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "kernels/core/pixels.h"

namespace lucida {

/// Decodes a texture by its content, whatever it is called. `name` is for messages.
Image8 decode_image(std::span<const u8> bytes, const std::string& name);
Image8 read_image(const std::filesystem::path& path);
/// Reads a .hdr, .exr or .pfm file, or an 8-bit picture, which it takes to be sRGB and makes linear.
ImageF read_float_image(const std::filesystem::path& path);

/// True for .exr and .pfm, false for .png and .jpg; throws UsageError for any other extension.
bool is_float_output(const std::filesystem::path& path);
/// Both leave an existing file as it was if they fail.
void write_image(const std::filesystem::path& path, const Image8& image);
void write_image(const std::filesystem::path& path, const ImageF& image);

}  // namespace lucida
