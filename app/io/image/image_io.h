// Reads and writes picture files. Failures throw an Error that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "kernels/texture/texture_image.h"

namespace lucida::io {

/// An EXR's colours are converted to Rec. 709 and divided by alpha. Its data, such as normals, is not.
enum class TextureUse { kColor, kData };

/// Decodes a texture by its content, whatever it is called. `name` is for messages. Throws OutOfMemory if a
/// sound file does not fit.
TextureImage decode_texture(std::span<const u8> bytes, const std::string& name,
                            TextureUse use = TextureUse::kColor);
/// The size of what decode_texture would give. 0 if the header alone shows that it would fail.
u64 declared_bytes(std::span<const u8> bytes);
/// What is wrong with a file that may still be decoded; empty if nothing is.
std::string picture_flaw(std::span<const u8> bytes);
std::string picture_file_flaw(const std::filesystem::path& path);

/// Floats become sRGB.
Image8 to_eight_bits(const TextureImage& image);

/// Reads any picture as linear floats. Integers are taken to be sRGB.
ImageF read_float_image(const std::filesystem::path& path);
ImageF decode_float_image(std::span<const u8> bytes, const std::string& name);
/// The same with every texel fit to light a scene. A NaN or a negative value becomes 0; infinity, which is a
/// sun too bright for its format, becomes the brightest finite value in the picture.
ImageF read_radiance(const std::filesystem::path& path);
/// The same as a latitude-longitude map: see cube_maps.h.
ImageF read_environment(const std::filesystem::path& path);
ImageF decode_environment(std::span<const u8> bytes, const std::string& name);

/// The text that a PNG or EXR was written with. Nothing if it has none, or if the file is of another kind.
std::optional<std::string> read_settings(const std::filesystem::path& path);
std::optional<std::string> decode_settings(std::span<const u8> bytes, const std::string& name);

/// True for .exr and .pfm, false for .png and .jpg; throws UsageError for any other extension.
bool is_float_output(const std::filesystem::path& path);
/// Both leave an existing file as it was if they fail. PNG and EXR keep `settings`, which is UTF-8.
void write_image(const std::filesystem::path& path, const Image8& image, const std::string& settings = {});
void write_image(const std::filesystem::path& path, const ImageF& image, const std::string& settings = {});

}  // namespace lucida::io
