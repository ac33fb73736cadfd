// Where a model's files are looked for: the disk, or an archive that stands in for it.
#pragma once

#include "app/base/file_bytes.h"

namespace lucida::io {

/// Any thread may call any member.
class FileTree {
 public:
  struct Entry {
    std::filesystem::path path;
    bool is_file = false;
    /// False for a link to one.
    bool is_folder = false;
  };

  virtual ~FileTree() = default;

  /// Of what a link leads to.
  virtual std::filesystem::file_status status(const std::filesystem::path& path) const = 0;
  /// Each as folder / name, in no order. Nothing if the folder cannot be read.
  virtual std::vector<Entry> list(const std::filesystem::path& folder) const = 0;
  /// Throws an Error for what is no regular file.
  virtual Bytes read(const std::filesystem::path& file) const = 0;
};

const FileTree& disk();

}  // namespace lucida::io
