// Hidden files, named .lucida-*, that last only as long as their owner.
#pragma once

#include <filesystem>
#include <memory>

#include "app/base/child_process.h"

namespace lucida {

/// It is locked while it is open, and the system frees the lock however a process ends. So the first one that
/// a process makes in a folder clears away those that crashes have left there. A failure throws
/// std::system_error.
class TemporaryFile {
 public:
  /// A new one, which is empty.
  static std::unique_ptr<TemporaryFile> create(const std::filesystem::path& folder);
  /// The one that stands for the right to write `path`; null if another owner has it.
  static std::unique_ptr<TemporaryFile> lock_for(const std::filesystem::path& path);

  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  /// Removes it, unless it was renamed.
  ~TemporaryFile();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return file_.number(); }

 private:
  TemporaryFile(std::filesystem::path path, Descriptor file);
  static std::unique_ptr<TemporaryFile> claim(const std::filesystem::path& path, int flags);

  std::filesystem::path path_;
  Descriptor file_;
};

/// For a signal handler that is about to end the process.
void remove_temporaries() noexcept;

}  // namespace lucida
