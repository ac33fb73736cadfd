// Encodes and writes finished pictures on other threads, while the next one renders.
#pragma once

#include <deque>
#include <future>
#include <list>

#include "app/batch/outputs.h"
#include "app/batch/video.h"
#include "kernels/post/resolve.h"

namespace lucida::batch {

/// Pictures reach the disk in the order given, and none does after one has failed. No file of a picture is
/// replaced until all of its files are on the disk. Every call may throw an earlier picture's failure.
class OutputWriter {
 public:
  /// Is given the checksum of each file.
  using OnWritten = std::function<void(std::span<const u32>)>;

  explicit OutputWriter(Device device) : device_(std::move(device)) {}

  /// Returns once it has copied what it needs of the picture. It first waits if too many are unwritten.
  /// `on_written` is called from a later call, once the files are in place.
  void write(const Capture& capture, std::span<const std::filesystem::path> outputs,
             OnWritten on_written = {});
  /// Takes note of the pictures that have been written, without waiting.
  void poll();
  /// True once finish() would not wait.
  bool idle() const;
  /// Waits for them all. So does the destructor, which reports nothing.
  void finish();

  /// The pictures from now on are also this video's frames.
  void open_video(VideoSpec spec) { videos_.emplace_back(std::move(spec)); }
  /// As finish(), and then writes the open videos' files. Without this call there are none.
  void close_videos(const Progress& progress);

 private:
  using Written = std::shared_future<std::vector<u32>>;
  struct Frame;
  struct Pending {
    Written written;
    OnWritten on_written;
  };

  Frame download_frame(const Capture& capture, std::span<const std::filesystem::path> outputs);
  Image8 develop(const Capture& capture, kernels::Backdrop backdrop);
  void finish_oldest();

  Device device_;
  kernels::Resolver resolver_;
  Buffer<Rgba8> developed_;
  std::list<VideoFile> videos_;
  /// Last, since their threads use the videos.
  std::deque<Pending> pending_;
};

}  // namespace lucida::batch
