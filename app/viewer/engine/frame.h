// Whole pictures on their way from the render thread to the window, and the buffers that carry them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "kernels/exec/buffer.h"

namespace lucida {

/// Never changes once published, and the device has finished writing it.
struct Frame {
  /// Linear RGBA; may be longer than the picture.
  Buffer<vec4> storage;
  ivec2 size{0};
  /// The size that it stands for: larger than `size` in a preview.
  ivec2 full_size{0};
  bool radiance = true;
  bool transparent = false;
  int divider = 1;
  int samples = 0;
  /// The newest edit that it includes, as Engine::submit() numbers them.
  u64 edit = 0;

  const Device& device() const { return storage.device(); }
  View<const vec4> pixels() const { return {storage.data(), pixel_count(size)}; }
};

/// Reuses a frame's memory once its last reader lets go, since freeing GPU memory waits for every stream.
class FramePool {
 public:
  std::shared_ptr<Frame> acquire(const Device& device, std::size_t pixels);

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<std::unique_ptr<Frame>> frames;
  };

  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
  std::size_t capacity_ = 0;
};

}  // namespace lucida
