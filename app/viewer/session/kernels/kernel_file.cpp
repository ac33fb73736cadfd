#include "app/viewer/session/kernels/kernel_file.h"

#include <utility>

#include "app/base/new_file.h"
#include "app/lab/live/compiler.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kKernelPollInterval{30};
/// The most typing that a crash can lose.
constexpr double kSpareEveryMs = 500;

}  // namespace

KernelFile::KernelFile(fs::path path, std::function<void()> wake)
    : path_(std::move(path)), watch_(std::move(wake), kKernelPollInterval) {
  watch_.watch({{path_, stamp_of(path_)}});
  text_ = saved_ = lab::live::read_kernel(path_).text;
  std::error_code unlisted;
  for (const fs::path& other : fs::directory_iterator(path_.parent_path(), unlisted)) {
    if (other.filename().string().starts_with(path_.stem().string() + ".unsaved-"))
      leftovers_.push_back(other);
  }
}

fs::path KernelFile::claim_beside(std::string_view word) const {
  return claim_numbered(
      [&](int number) { return fs::path(path_).replace_extension(formatted("{}-{}.cu", word, number)); });
}

void KernelFile::edit(std::string text) {
  conflict_ = in_conflict();
  text_ = std::move(text);
  spare_stale_ = true;
}

void KernelFile::read_again() {
  // Some editors take the file away, or empty it, for a moment as they save it.
  if (!fs::exists(path_)) return;
  std::string found = lab::live::read_kernel(path_).text;
  if (found == saved_ || found.empty()) return;
  conflict_ = unsaved();
  saved_ = std::move(found);
  if (!conflict_) text_ = saved_;
  spare_stale_ = true;
  since_read_ = {};
  const std::chrono::duration<double, std::milli> age =
      fs::file_time_type::clock::now() - fs::last_write_time(path_);
  // A copy may keep an old date, and another machine's clock may be ahead.
  saved_before_ms_ = age.count() > 0 && age.count() < 5000 ? age.count() : 0;
}

void KernelFile::update() {
  if (watch_.take_change()) read_again();
  if (!spare_stale_ || since_spared_.ms() < kSpareEveryMs) return;
  spare_stale_ = false;
  keep_spare();
}

fs::path KernelFile::keep_spare() {
  since_spared_ = {};
  // One that somebody has edited or removed is no longer ours.
  if (!spare_.empty() && (!fs::exists(spare_) || as_text(read_file(spare_)) != spared_)) spare_.clear();
  if (unsaved()) {
    if (spare_.empty()) spare_ = claim_beside("unsaved");
    write_file(spare_, as_bytes(text_));
    spared_ = text_;
  } else if (!spare_.empty()) {
    fs::remove(std::exchange(spare_, {}));
  }
  return spare_;
}

bool KernelFile::save() {
  read_again();
  if (in_conflict()) return false;
  since_read_ = {};
  saved_before_ms_ = 0;
  write_file(path_, as_bytes(text_));
  saved_ = text_;
  keep_spare();
  return true;
}

fs::path KernelFile::keep_mine() {
  read_again();
  fs::path theirs = claim_beside("replaced");
  fill_claimed(theirs, saved_);
  conflict_ = false;
  save();
  return theirs;
}

fs::path KernelFile::take_theirs() {
  fs::path mine = keep_spare();
  spare_.clear();
  text_ = saved_;
  return mine;
}

void KernelFile::discard() {
  text_ = saved_;
  keep_spare();
}

}  // namespace lucida::viewer
