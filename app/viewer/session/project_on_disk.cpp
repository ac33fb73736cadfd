#include "app/viewer/session/project_on_disk.h"

#include "app/base/file_bytes.h"
#include "app/project/project_file.h"
#include "kernels/core/error.h"

namespace lucida::viewer {

ProjectOnDisk ProjectOnDisk::as_it_is(const std::filesystem::path& path) {
  ProjectOnDisk project{std::filesystem::absolute(path)};
  try {
    const Bytes bytes = read_file(path, project::kMaxProjectBytes);
    project.digest = std::to_string(std::hash<std::string_view>()(as_text(bytes)));
  } catch (const Error&) {
    project.digest = "unreadable";
  }
  return project;
}

bool ProjectOnDisk::changed() const {
  std::error_code unknown;
  return std::filesystem::is_regular_file(path, unknown) && as_it_is(path).digest != digest;
}

}  // namespace lucida::viewer
