#include "app/engine/frame.h"

namespace lucida {

std::shared_ptr<Frame> FramePool::acquire(const Device& device, std::size_t pixels) {
  std::unique_ptr<Frame> frame;
  {
    const std::scoped_lock lock(spares_->mutex);
    if (!spares_->frames.empty()) {
      frame = std::move(spares_->frames.back());
      spares_->frames.pop_back();
    }
  }
  if (!frame) frame = std::make_unique<Frame>();
  frame->storage.reserve(device, pixels);
  return {frame.release(), [pool = std::weak_ptr(spares_)](Frame* released) {
            std::unique_ptr<Frame> owned(released);
            if (const std::shared_ptr<Spares> spares = pool.lock()) {
              const std::scoped_lock lock(spares->mutex);
              spares->frames.push_back(std::move(owned));
            }
          }};
}

}  // namespace lucida
