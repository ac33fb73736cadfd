#include "app/viewer/session/recent_files.h"

#include <fstream>
#include <string>

#include "app/base/file_bytes.h"
#include "kernels/core/error.h"

namespace lucida::viewer {

namespace fs = std::filesystem;

RecentFiles::RecentFiles(fs::path list) : list_(std::move(list)) { read(); }

void RecentFiles::read() {
  std::ifstream file(list_, std::ios::binary);
  if (file) paths_.clear();
  // A zero byte ends each entry, since a name may hold any other.
  for (std::string path; paths_.size() < kMost && std::getline(file, path, '\0');) paths_.emplace_back(path);
}

void RecentFiles::add(const fs::path& file) {
  read();
  const fs::path path = fs::absolute(file).lexically_normal();
  std::erase(paths_, path);
  paths_.insert(paths_.begin(), path);
  if (paths_.size() > kMost) paths_.pop_back();
  std::string text;
  for (const fs::path& entry : paths_) text += entry.string() + '\0';
  std::error_code ignored;
  fs::create_directories(list_.parent_path(), ignored);
  try {
    write_file(list_, as_bytes(text));
  } catch (const Error&) {
    return;  // no reason to trouble someone whose file has just opened
  }
}

}  // namespace lucida::viewer
