// The qualities and file formats that the export dialog offers.
#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "app/base/params.h"

namespace lucida::viewer {

struct Quality {
  const char* name;
  int samples;
  double seconds;
};
using Qualities = std::array<Quality, 3>;
constexpr Qualities kStillQualities = {{{"Draft", 16, 5}, {"Clean", 256, 20}, {"Best", 4096, 0}}};
/// A time limit would give some frames more noise than others.
constexpr Qualities kFrameQualities = {{{"Draft", 4, 0}, {"Clean", 16, 0}, {"Best", 256, 0}}};
constexpr std::size_t kUsualQuality = 1;

const Qualities& qualities_of(bool still);
bool has_quality(const Params& params, const Quality& quality);
void set_quality(Params& params, const Quality& quality, Params::Layer layer);

struct Format {
  const char* name;
  const char* extension;
  const char* help;
};
constexpr std::array<Format, 6> kFormats = {{
    {"PNG", ".png", "As on the screen, without loss. Opening it brings the scene back."},
    {"JPEG", ".jpg", "As on the screen, and small. It has no transparency and keeps no settings."},
    {"EXR", ".exr", "Linear radiance without exposure or tone mapping. Opening it brings the scene back."},
    {"MP4", ".mp4", "A video that plays anywhere. It has no transparency."},
    {"WebM", ".webm", "A video for web pages, which can be transparent."},
    {"GIF", ".gif", "A loop in 256 colours. Keep it small: its files are large."},
}};
/// The first so many are pictures, and the rest videos.
constexpr std::size_t kPictureFormats = 3;

/// The path's extension, as kFormats spells it. Empty unless that can be written.
std::string format_of(const std::filesystem::path& path);
bool has_alpha(const std::string& format);
/// Replaces the extension if it is a format's, and otherwise appends to it.
std::string with_format(const std::string& path, const char* extension);

}  // namespace lucida::viewer
