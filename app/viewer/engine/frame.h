// Whole pictures on their way from the render thread to the window, and the buffers that carry them.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "app/render/progressive.h"
#include "app/viewer/engine/node_layer.h"
#include "kernels/exec/buffer.h"

namespace lucida::viewer {

/// Never changes once published, and the device has finished writing it.
struct Frame {
  /// Linear RGBA; may be longer than the picture.
  Buffer<vec4> storage;
  ivec2 size{0};
  /// The size that it stands for: larger than `size` in a preview.
  ivec2 full_size{0};
  bool radiance = true;
  bool transparent = false;
  std::shared_ptr<const kernels::Plate> plate;
  int divider = 1;
  int samples = 0;
  /// The newest edit that it includes, as Engine::submit() numbers them.
  u64 edit = 0;
  /// What the sync took, if that edit posed or edited the scene.
  std::optional<double> pose_ms;
  /// Of the same view and time. It may be null unless Engine::show_nodes() has asked for it.
  std::shared_ptr<const NodeLayer> nodes;

  const Device& device() const { return storage.device(); }
  View<const vec4> pixels() const { return {storage.data(), pixel_count(size)}; }
  render::Picture picture() const { return {pixels(), size, radiance, transparent, {}, plate}; }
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

}  // namespace lucida::viewer
