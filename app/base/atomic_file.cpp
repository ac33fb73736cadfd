#include "app/base/atomic_file.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <random>

#include <fcntl.h>
#include <unistd.h>

#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

/// The names of open drafts, in a form that a signal handler may read.
std::array<std::atomic<const char*>, 16> open_drafts;

void replace_name(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : open_drafts) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  std::error_code error;
  // Following a link replaces the file that it names, and keeps the link.
  target_ = fs::weakly_canonical(path, error);
  if (error) fail(error.message());
  const fs::file_status old = fs::status(target_, error);
  if (fs::is_directory(old)) fail("it is a folder");
  if (fs::exists(old) && !fs::is_regular_file(old)) fail("it is not a regular file");
  check(access(target_.c_str(), W_OK) == 0 || errno == ENOENT);

  draft_ = target_.parent_path() / formatted(".lucida-{:08x}", std::random_device()());
  file_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file_ < 0 && errno == ENOENT) fail("its folder does not exist");
  check(file_ >= 0);
  if (fs::exists(old)) fs::permissions(draft_, old.permissions(), error);
  replace_name(nullptr, draft_.c_str());
}

AtomicFile::~AtomicFile() {
  close(file_);
  unlink(draft_.c_str());
  replace_name(draft_.c_str(), nullptr);
}

void AtomicFile::append(std::span<const u8> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file_, bytes.data(), bytes.size());
    check(written >= 0);
    bytes = bytes.subspan(written);
  }
}

void AtomicFile::sync() { check(fsync(file_) == 0); }

void AtomicFile::commit() {
  sync();
  check(std::rename(draft_.c_str(), target_.c_str()) == 0);
}

void AtomicFile::fail(std::string_view cause) const {
  throw Error(formatted("cannot write {}: {}", path_.string(), cause));
}

void AtomicFile::check(bool succeeded) const {
  if (!succeeded) fail(std::generic_category().message(errno));
}

void check_writable(const fs::path& path) { AtomicFile(path).append(as_bytes("?")); }

void remove_temporaries() noexcept {
  for (const std::atomic<const char*>& slot : open_drafts) {
    if (const char* name = slot) unlink(name);
  }
}

}  // namespace lucida
