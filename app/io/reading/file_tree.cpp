#include "app/io/reading/file_tree.h"

namespace lucida::io {
namespace {

namespace fs = std::filesystem;

class Disk : public FileTree {
 public:
  fs::file_status status(const fs::path& path) const override {
    std::error_code error;
    return fs::status(path, error);
  }

  std::vector<Entry> list(const fs::path& folder) const override {
    std::vector<Entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
         entry.increment(error)) {
      entries.push_back({folder / entry->path().filename(), entry->is_regular_file(error),
                         entry->is_directory(error) && !entry->is_symlink(error)});
    }
    return entries;
  }

  Bytes read(const fs::path& file) const override { return read_file(file); }
};

}  // namespace

const FileTree& disk() {
  static const Disk tree;
  return tree;
}

}  // namespace lucida::io
