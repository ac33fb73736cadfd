// Runs the ffmpeg program. No shell and no file name is involved: it reads a stream and writes to memory.
#pragma once

#include <functional>

#include "app/base/child_process.h"
#include "kernels/core/progress.h"

namespace lucida::batch {

/// Failures throw an Error that gives the cause alone.
class Ffmpeg {
 public:
  /// For the arguments. What is written there may be sought in and opened again, as an MP4 file needs.
  static constexpr const char* kInput = "pipe:0";
  static constexpr const char* kOutput = "file:/dev/fd/1";

  /// Starts the one on the PATH. It is ended with this, if it still runs.
  explicit Ffmpeg(std::vector<std::string> arguments);

  /// Waits until it has taken them.
  void feed(std::span<const u8> bytes);
  /// Ends its input, and waits for it to succeed.
  void finish(const Progress& progress);
  /// Then gives `take` all that it wrote, piece by piece.
  void read_output(const std::function<void(std::span<const u8>)>& take) const;

 private:
  /// Returns waitpid's status.
  int wait(const Progress& progress);
  [[noreturn]] void fail(int status) const;

  Descriptor input_;
  Descriptor output_ = memory_file();
  Descriptor messages_ = memory_file();
  std::optional<ChildProcess> process_;
};

}  // namespace lucida::batch
