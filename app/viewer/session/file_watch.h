// Notices that another program has saved a file again, in place or by renaming a new one over it.
#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace lucida::viewer {

/// Inode, size and time of the last change; zeros for a file that is missing.
using FileStamp = std::array<std::int64_t, 4>;
using FileStamps = std::map<std::string, FileStamp>;

FileStamp stamp_of(const std::string& path);

/// It polls, because inotify misses what other machines write to a network folder.
class FileWatch {
 public:
  /// `wake` is called on the watching thread when take_change() has become true.
  explicit FileWatch(std::function<void()> wake,
                     std::chrono::milliseconds interval = std::chrono::milliseconds(250));

  /// Watches these files instead, for a difference from these stamps.
  void watch(FileStamps known);
  FileStamps known() const;
  /// True once for each change, when the files have stopped changing.
  bool take_change();

 private:
  void run(const std::stop_token& stop);

  const std::function<void()> wake_;
  const std::chrono::milliseconds interval_;
  mutable std::mutex mutex_;
  FileStamps known_;
  bool changed_ = false;
  std::jthread thread_;
};

}  // namespace lucida::viewer
