// Writing a file so that it appears whole or not at all. Failures throw an Error that names the file.
#pragma once

#include "app/files/file_bytes.h"

namespace lucida {

/// A hidden file beside `path`, which takes its place on commit() and is otherwise removed.
class Draft {
 public:
  /// Throws if `path` is there and is read-only, or is not a regular file.
  explicit Draft(const std::filesystem::path& path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void append(std::span<const u8> bytes);
  /// Waits for the disk, which is when some file systems first say that they are full.
  void sync();
  void commit();

 private:
  [[noreturn]] void fail(std::string_view cause) const;
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int file_ = -1;
};

/// Throws now what writing `path` would throw later, as far as one byte can show it. Changes no file.
void check_writable(const std::filesystem::path& path);

/// For a signal handler that is about to end the process.
void remove_drafts() noexcept;

}  // namespace lucida
