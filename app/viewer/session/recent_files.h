// The files that were opened or saved last, in a list that all of a user's viewers share.
#pragma once

#include <filesystem>
#include <vector>

namespace lucida::viewer {

class RecentFiles {
 public:
  static constexpr std::size_t kMost = 12;

  explicit RecentFiles(std::filesystem::path list);

  /// Absolute, the newest first.
  const std::vector<std::filesystem::path>& paths() const { return paths_; }
  /// A list that cannot be written lasts until the program ends.
  void add(const std::filesystem::path& file);

 private:
  void read();

  std::filesystem::path list_;
  std::vector<std::filesystem::path> paths_;
};

}  // namespace lucida::viewer
