#include "app/base/atomic_file.h"

#include <cerrno>

#include <unistd.h>

#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  std::error_code error;
  // Following a link replaces the file that it names, and keeps the link.
  target_ = fs::weakly_canonical(path, error);
  if (error) fail(error.message());
  const fs::file_status old = fs::status(target_, error);
  if (fs::is_directory(old)) fail("it is a folder");
  if (fs::exists(old) && !fs::is_regular_file(old)) fail("it is not a regular file");
  check(access(target_.c_str(), W_OK) == 0 || errno == ENOENT);

  try {
    temporary_ = TemporaryFile::create(target_.parent_path());
  } catch (const std::system_error& failure) {
    fail(failure.code().value() == ENOENT ? "its folder does not exist" : failure.code().message());
  }
  if (fs::exists(old)) fs::permissions(temporary_->path(), old.permissions(), error);
}

void AtomicFile::append(std::span<const u8> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(temporary_->descriptor(), bytes.data(), bytes.size());
    check(written >= 0);
    bytes = bytes.subspan(written);
  }
}

void AtomicFile::sync() { check(fsync(temporary_->descriptor()) == 0); }

void AtomicFile::commit() {
  sync();
  check(std::rename(temporary_->path().c_str(), target_.c_str()) == 0);
}

void AtomicFile::fail(std::string_view cause) const {
  throw Error(formatted("cannot write {}: {}", path_.string(), cause));
}

void AtomicFile::check(bool succeeded) const {
  if (!succeeded) fail(std::generic_category().message(errno));
}

void check_writable(const fs::path& path) { AtomicFile(path).append(as_bytes("?")); }

}  // namespace lucida
