// Takes linear pictures to the screen: resolve kernel, pixel buffer object, texture.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "app/viewer/display/picture_texture.h"
#include "app/viewer/display/pixel_buffer.h"
#include "kernels/post/resolve.h"

namespace lucida::viewer {

enum class DisplayPath { kInterop, kHostCopy, kCpu };

/// "interop", "host copy" or "CPU".
const char* display_path_name(DisplayPath path);

struct Presentation {
  Device device;
  /// Stays valid and unchanged until finish() returns true or throws.
  View<const vec4> pixels;
  ivec2 size{0};
  /// The size that it will be drawn at.
  ivec2 full_size{0};
  kernels::DisplaySettings settings;
  bool force_host_copy = false;
};

/// The buffer is filled off the window's thread, which goes on drawing the previous picture meanwhile.
class Presenter {
 public:
  bool busy() const { return filling_.valid(); }
  /// Call when not busy.
  void start(const Presentation& picture);
  /// True if the started picture has become the one that draw() shows, which it waits `patience_ms` for.
  bool finish(double patience_ms);
  void draw(const PixelRect& where, ivec2 framebuffer_size) const { texture_.draw(where, framebuffer_size); }

  DisplayPath path() const { return path_; }
  /// Why a GPU's frames take the host copy.
  std::string host_copy_reason() const { return forced_ ? "window.host_copy is set" : interop_failure_; }
  /// Mapping, filling and uploading the last picture.
  double last_ms() const { return last_ms_; }

 private:
  struct FreePinned {
    void operator()(Rgba8* pixels) const;
  };

  View<Rgba8> map_buffer(const Presentation& picture);
  void fill(const Presentation& picture, View<Rgba8> mapped, ivec2 size);

  /// A high-priority stream, so that the resolve kernel goes ahead of the renderer's queued blocks.
  Device device_;
  DisplayPath path_ = DisplayPath::kCpu;
  bool forced_ = false;
  std::string interop_failure_;
  kernels::Resolver resolver_;
  PictureTexture texture_;
  std::optional<PixelBuffer> buffer_;
  Buffer<Rgba8> staging_;
  std::unique_ptr<Rgba8, FreePinned> pinned_;
  std::size_t pinned_count_ = 0;
  double map_ms_ = 0;
  double last_ms_ = 0;
  std::future<double> filling_;
  /// Last, so that it is joined before anything that it writes to is freed.
  std::jthread filler_;
};

}  // namespace lucida::viewer
