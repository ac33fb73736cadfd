// Frames in, and an MP4, WebM or GIF file out. Failures throw an Error that names the file.
#pragma once

#include <optional>

#include "app/base/atomic_file.h"
#include "app/batch/ffmpeg.h"
#include "kernels/core/pixels.h"

namespace lucida::batch {

/// By the name's ending.
bool is_video(const std::filesystem::path& path);

struct VideoSpec {
  std::filesystem::path path;
  ivec2 size{0};
  double fps = 24;
  int frames = 1;
  /// The frames have straight alpha, if the format can hold it.
  bool transparent = false;

  bool keeps_alpha() const;
  /// H.264 as players take it needs even sides, so an odd one gains a copy of the last row or column.
  ivec2 stored_size() const;
};

/// Throws unless ffmpeg runs and has the encoder that this file needs.
void check_encoder(const std::filesystem::path& path);
/// Throws a UsageError if the format cannot hold such a video.
void check_video(const VideoSpec& spec);

/// It grows in memory, so however the program ends, it leaves no part of a video on the disk.
class VideoFile {
 public:
  explicit VideoFile(VideoSpec spec);

  const VideoSpec& spec() const { return spec_; }
  /// sRGB, of the spec's size. Waits until the encoder has taken it.
  void append(const Image8& frame);
  /// Waits for the encoder.
  void finish(const Progress& progress);
  /// Call after finish().
  void copy_to(AtomicFile& file) const;

 private:
  VideoSpec spec_;
  std::optional<Ffmpeg> ffmpeg_;
};

}  // namespace lucida::batch
