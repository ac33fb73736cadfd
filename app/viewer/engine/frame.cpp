#include "app/viewer/engine/frame.h"

namespace lucida::viewer {

namespace {

/// One on the screen, one being resolved, one waiting and one being written.
constexpr std::size_t kFramesInFlight = 4;

}  // namespace

std::shared_ptr<Frame> FramePool::acquire(const Device& device, std::size_t pixels) {
  if (pixels > capacity_) {
    // All at once and with room to spare, so that no allocation stalls a later camera move or resize.
    *this = {};
    const std::size_t capacity = pixels + pixels / 4;
    for (std::size_t i = 0; i < kFramesInFlight; ++i) {
      spares_->frames.push_back(std::make_unique<Frame>(Frame{.storage = {device, capacity}}));
    }
    capacity_ = capacity;
  }
  std::unique_ptr<Frame> frame;
  {
    const std::scoped_lock lock(spares_->mutex);
    if (!spares_->frames.empty()) {
      frame = std::move(spares_->frames.back());
      spares_->frames.pop_back();
    }
  }
  if (!frame) frame = std::make_unique<Frame>();
  frame->storage.reserve(device, capacity_);
  return {frame.release(), [pool = std::weak_ptr(spares_)](Frame* released) {
            std::unique_ptr<Frame> owned(released);
            owned->nodes.reset();
            if (const std::shared_ptr<Spares> spares = pool.lock()) {
              const std::scoped_lock lock(spares->mutex);
              spares->frames.push_back(std::move(owned));
            }
          }};
}

}  // namespace lucida::viewer
