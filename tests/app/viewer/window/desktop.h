// A private X display for a test: programs run on it, xdotool types into it, and its pixels can be read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/core/pixels.h"
#include "tests/support/files.h"

namespace lucida::test {

using Words = std::vector<std::string>;

/// A child process, which is ended if it is still running when this goes.
class Child {
 public:
  /// Runs in `folder`, with its stdout and stderr in the files `name`.out and `name`.err there.
  Child(const Words& command, const std::filesystem::path& folder, const std::string& name);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Its exit status; -1 if it was killed or does not end.
  int wait();
  /// Sends it a signal, and waits.
  void end_with(int signal);
  std::string out() const;
  std::string err() const;

 private:
  std::filesystem::path stem_;
  int pid_ = 0;
  std::optional<int> status_;
};

class Desktop {
 public:
  static bool available();

  explicit Desktop(ivec2 size);

  const TempFolder& folder() const { return folder_; }
  /// As DISPLAY takes it.
  const std::string& display() const { return display_; }
  /// `command`, so that it runs on this display, with its preferences, state and faults in folder().
  Words on_display(const Words& command) const;
  /// Returns what xdotool printed.
  std::string xdotool(Words arguments) const;
  /// The server's own pixels, so nothing here depends on what the program thinks it drew.
  Image8 grab(ivec2 origin, ivec2 size) const;

 private:
  TempFolder folder_;
  Child server_;
  std::string display_;
};

}  // namespace lucida::test
