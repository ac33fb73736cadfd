#include "app/project/file_kinds.h"

#include <algorithm>

#include "app/base/file_bytes.h"
#include "app/io/image/image_io.h"
#include "app/io/reading/formats.h"

namespace lucida::project {

namespace fs = std::filesystem;

const std::vector<std::string>& model_extensions() { return io::model_extensions(); }

const std::vector<std::string>& environment_extensions() {
  static const std::vector<std::string> extensions = {".hdr", ".exr", ".pfm"};
  return extensions;
}

bool has_extension(const fs::path& path, const std::vector<std::string>& extensions) {
  return std::ranges::count(extensions, extension_of(path)) > 0;
}

bool is_builtin(std::string_view source) { return source.starts_with("builtin:"); }

bool is_model(const std::string& source) {
  return is_builtin(source) || has_extension(source, model_extensions());
}

bool is_project(const fs::path& path) { return has_extension(path, {std::string(kProjectExtension)}); }

bool is_kernel(const fs::path& path) { return has_extension(path, {std::string(kKernelExtension)}); }

bool is_capture_name(const fs::path& path) { return has_extension(path, {".png", ".exr"}); }

bool is_capture_file(const fs::path& path) { return is_capture_name(path) && io::read_settings(path); }

bool is_environment_file(const fs::path& path) {
  return has_extension(path, environment_extensions()) && !is_capture_file(path);
}

}  // namespace lucida::project
