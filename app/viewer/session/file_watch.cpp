#include "app/viewer/session/file_watch.h"

#include <utility>

#include <sys/stat.h>

namespace lucida::viewer {

FileStamp stamp_of(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return {};
  // ctime, unlike mtime, is one that a copying tool cannot set back.
  return {static_cast<std::int64_t>(file.st_ino), file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

FileWatch::FileWatch(std::function<void()> wake, std::chrono::milliseconds interval)
    : wake_(std::move(wake)),
      interval_(interval),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void FileWatch::watch(FileStamps known) {
  const std::scoped_lock lock(mutex_);
  known_ = std::move(known);
  changed_ = false;
}

FileStamps FileWatch::known() const {
  const std::scoped_lock lock(mutex_);
  return known_;
}

bool FileWatch::take_change() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(changed_, false);
}

void FileWatch::run(const std::stop_token& stop) {
  std::condition_variable_any stopping;
  FileStamps previous;
  std::unique_lock lock(mutex_);
  while (!stopping.wait_for(lock, stop, interval_, [&stop] { return stop.stop_requested(); })) {
    const FileStamps known = known_;
    lock.unlock();
    FileStamps now = known;
    for (auto& [path, stamp] : now) stamp = stamp_of(path);
    lock.lock();
    if (now != known && now == previous && known == known_) {
      known_ = now;
      changed_ = true;
      wake_();
    }
    previous = std::move(now);
  }
}

}  // namespace lucida::viewer
