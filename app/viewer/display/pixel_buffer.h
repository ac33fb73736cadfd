// An OpenGL pixel buffer object that a kernel or the host can write.
#pragma once

#include "kernels/core/pixels.h"
#include "kernels/core/view.h"
#include "kernels/exec/device.h"

struct cudaGraphicsResource;

namespace lucida::viewer {

/// Of a fixed size: a registration does not survive a change of storage. Used on the window's thread.
class PixelBuffer {
 public:
  explicit PixelBuffer(ivec2 size);
  PixelBuffer(const PixelBuffer&) = delete;
  PixelBuffer& operator=(const PixelBuffer&) = delete;
  ~PixelBuffer();

  /// From now on map() gives memory of this GPU. Throws an Error that says why interop is not possible.
  void share_with(const Device& gpu);
  bool shared() const { return resource_ != nullptr; }

  /// Any thread may write the pixels until unmap(); their old values are lost.
  View<Rgba8> map();
  void unmap();

  unsigned name() const { return buffer_; }
  ivec2 size() const { return size_; }

 private:
  std::size_t count() const { return pixel_count(size_); }

  ivec2 size_;
  unsigned buffer_ = 0;
  Device gpu_;
  cudaGraphicsResource* resource_ = nullptr;
  bool mapped_ = false;
};

}  // namespace lucida::viewer
