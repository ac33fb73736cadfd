// Writing a file so that it appears whole or not at all. Failures throw an Error that names the file.
#pragma once

#include "app/base/temporary_file.h"

namespace lucida {

/// A hidden file beside `path`, which takes its place on commit() and is otherwise removed.
class AtomicFile {
 public:
  /// Throws if `path` is there and is read-only, or is not a regular file.
  explicit AtomicFile(const std::filesystem::path& path);

  void append(std::span<const u8> bytes);
  /// Waits for the disk, which is when some file systems first say that they are full.
  void sync();
  void commit();

 private:
  [[noreturn]] void fail(std::string_view cause) const;
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::unique_ptr<TemporaryFile> temporary_;
};

/// Throws now what writing `path` would throw later, as far as one byte can show it. Changes no file.
void check_writable(const std::filesystem::path& path);

}  // namespace lucida
