#include "app/viewer/files/export_choices.h"

#include <algorithm>

#include "app/base/file_bytes.h"
#include "app/render/settings.h"

namespace lucida::viewer {

const Qualities& qualities_of(bool still) { return still ? kStillQualities : kFrameQualities; }

bool has_quality(const Params& params, const Quality& quality) {
  return params[&render::Settings::Render::spp] == quality.samples &&
         params[&render::Settings::Render::seconds] == quality.seconds;
}

void set_quality(Params& params, const Quality& quality, Params::Layer layer) {
  params.set(&render::Settings::Render::spp, quality.samples, layer);
  params.set(&render::Settings::Render::seconds, quality.seconds, layer);
}

std::string format_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".jpeg") return ".jpg";
  return extension == ".pfm" || std::ranges::count(kFormats, extension, &Format::extension) > 0 ? extension
                                                                                                : "";
}

bool has_alpha(const std::string& format) { return format != ".jpg" && format != ".mp4"; }

std::string with_format(const std::string& path, const char* extension) {
  return format_of(path).empty() ? path + extension
                                 : std::filesystem::path(path).replace_extension(extension).string();
}

}  // namespace lucida::viewer
