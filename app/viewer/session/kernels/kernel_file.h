// A kernel's file, which the panel and other editors may both change. Neither ever loses text to the other.
#pragma once

#include <filesystem>

#include "app/viewer/session/file_watch.h"
#include "kernels/exec/timer.h"

namespace lucida::viewer {

/// While the panel's text is unsaved, it is also in a spare file beside this one, NAME.unsaved-1.cu. That
/// stays unless the text is saved or discarded. What reads or writes throws an Error that names the file.
class KernelFile {
 public:
  KernelFile(std::filesystem::path path, std::function<void()> wake);
  KernelFile(const KernelFile&) = delete;
  KernelFile& operator=(const KernelFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// As the file has it.
  const std::string& saved() const { return saved_; }
  /// As the panel has it.
  const std::string& text() const { return text_; }
  bool unsaved() const { return text_ != saved_; }
  /// Another program saved the file while the panel's text was unsaved.
  bool in_conflict() const { return conflict_ && unsaved(); }
  /// Since the file was last written, or else opened.
  double ms_since_saved() const { return saved_before_ms_ + since_read_.ms(); }
  /// The spare files that earlier runs left.
  const std::vector<std::filesystem::path>& leftovers() const { return leftovers_; }

  void edit(std::string text);
  /// Call once a frame.
  void update();
  /// Writes nothing, and returns false, if there is a conflict.
  bool save();

  // These two end a conflict, and return the file that holds the other text.
  std::filesystem::path keep_mine();
  std::filesystem::path take_theirs();

  void discard();
  /// Brings the spare file up to date, and returns it; empty if all is saved.
  std::filesystem::path keep_spare();

 private:
  void read_again();
  std::filesystem::path claim_beside(std::string_view word) const;

  std::filesystem::path path_;
  std::string saved_;
  std::string text_;
  bool conflict_ = false;
  Stopwatch since_read_;
  double saved_before_ms_ = 0;
  std::filesystem::path spare_;
  /// What was last written there.
  std::string spared_;
  bool spare_stale_ = false;
  Stopwatch since_spared_;
  std::vector<std::filesystem::path> leftovers_;
  FileWatch watch_;
};

}  // namespace lucida::viewer
