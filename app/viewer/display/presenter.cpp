#include "app/viewer/display/presenter.h"

#include <cstring>

#include "app/viewer/display/window.h"
#include "kernels/exec/check.h"

namespace lucida::viewer {

const char* display_path_name(DisplayPath path) {
  return path == DisplayPath::kInterop ? "interop" : path == DisplayPath::kHostCopy ? "host copy" : "CPU";
}

void Presenter::FreePinned::operator()(Rgba8* pixels) const { cudaFreeHost(pixels); }

View<Rgba8> Presenter::map_buffer(const Presentation& picture) {
  if (picture.device.ordinal() != device_.ordinal()) {
    buffer_.reset();
    staging_ = {};
    interop_failure_.clear();
    device_ =
        picture.device.is_cuda() ? Device::cuda(picture.device.ordinal(), Device::Priority::kHigh) : Device();
  }
  forced_ = picture.force_host_copy;
  // The CPU's time is better spent on rays, so there the texture filter enlarges a preview.
  const ivec2 size = device_.is_cuda() ? picture.full_size : picture.size;
  const bool interop = device_.is_cuda() && !forced_ && interop_failure_.empty();
  if (!buffer_ || buffer_->size() != size || buffer_->shared() != interop) buffer_.emplace(size);
  if (interop) {
    try {
      if (!buffer_->shared()) buffer_->share_with(device_);
      path_ = DisplayPath::kInterop;
      return buffer_->map();
    } catch (const Error& error) {
      interop_failure_ = error.what();
      buffer_.emplace(size);
    }
  }
  path_ = device_.is_cuda() ? DisplayPath::kHostCopy : DisplayPath::kCpu;
  return buffer_->map();
}

void Presenter::fill(const Presentation& picture, View<Rgba8> mapped, ivec2 size) {
  device_.activate();
  if (path_ != DisplayPath::kHostCopy) {
    resolver_.resolve(device_, picture.pixels, picture.size, picture.settings, mapped, size);
    device_.synchronize();
    return;
  }
  const std::size_t bytes = mapped.size * sizeof(Rgba8);
  if (pinned_count_ < mapped.size) {
    void* memory = nullptr;
    LUCIDA_CUDA(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable));
    pinned_.reset(static_cast<Rgba8*>(memory));
    pinned_count_ = mapped.size;
  }
  staging_.reserve(device_, mapped.size);
  resolver_.resolve(device_, picture.pixels, picture.size, picture.settings, staging_.view(), size);
  copy(device_, View<Rgba8>{pinned_.get(), mapped.size}, {staging_.data(), mapped.size});
  device_.synchronize();
  std::memcpy(mapped.data, pinned_.get(), bytes);
}

void Presenter::start(const Presentation& picture) {
  const Stopwatch watch;
  const View<Rgba8> mapped = map_buffer(picture);
  map_ms_ = watch.ms();
  std::packaged_task<double()> task([this, picture, mapped, size = buffer_->size()] {
    const Stopwatch fill_watch;
    fill(picture, mapped, size);
    return fill_watch.ms();
  });
  filling_ = task.get_future();
  filler_ = std::jthread([task = std::move(task)]() mutable {
    task();
    Window::wake();
  });
}

bool Presenter::finish(double patience_ms) {
  const std::chrono::duration<double, std::milli> patience(patience_ms);
  if (!busy() || filling_.wait_for(patience) != std::future_status::ready) return false;
  std::future<double> filled = std::move(filling_);
  const Stopwatch watch;
  buffer_->unmap();
  const double fill_ms = filled.get();
  texture_.upload(buffer_->name(), buffer_->size());
  last_ms_ = map_ms_ + fill_ms + watch.ms();
  return true;
}

}  // namespace lucida::viewer
