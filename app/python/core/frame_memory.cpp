#include "app/python/core/frame_memory.h"

#include "kernels/exec/check.h"

namespace lucida::python {
namespace {

constexpr std::size_t kBytesWorthSynchronising = std::size_t{128} << 20;
/// What comes back beyond this is freed.
constexpr std::size_t kMostReturnedBytes = std::size_t{512} << 20;

}  // namespace

void FrameMemory::check_process() const {
  if (device_.is_cuda() && getpid() != process_) {
    throw Error(
        "a forked process cannot use its parent's GPU: start workers with multiprocessing's 'spawn' method");
  }
}

std::shared_ptr<void> FrameMemory::take(std::size_t bytes) {
  if (!device_.is_cuda()) {
    const auto block = std::make_shared<Buffer<std::byte>>(device_, bytes);
    return {block, block->data()};
  }
  Buffer<std::byte> block = idle_block(bytes);
  if (block.data() == nullptr) block = Buffer<std::byte>(device_, bytes);
  const std::shared_ptr<Buffer<std::byte>> lent(new Buffer<std::byte>(std::move(block)),
                                                [home = shared_from_this()](Buffer<std::byte>* unused) {
                                                  if (getpid() != home->process_) return;
                                                  home->give_back(std::move(*unused));
                                                  delete unused;
                                                });
  return {lent, lent->data()};
}

Buffer<std::byte> FrameMemory::idle_block(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (!idle_.contains(bytes) && returned_bytes_ >= kBytesWorthSynchronising) {
    LUCIDA_CUDA(cudaDeviceSynchronize());
    std::erase_if(idle_, [this](const auto& entry) { return !returned_.contains(entry.first); });
    idle_.merge(returned_);
    returned_bytes_ = 0;
  }
  Blocks::node_type found = idle_.extract(bytes);
  return found ? std::move(found.mapped()) : Buffer<std::byte>();
}

void FrameMemory::give_back(Buffer<std::byte> block) {
  const std::scoped_lock lock(mutex_);
  if (const std::size_t bytes = block.bytes(); returned_bytes_ + bytes <= kMostReturnedBytes) {
    returned_bytes_ += bytes;
    returned_.emplace(bytes, std::move(block));
    return;
  }
  const ContextGuard guard(true);
  try_to_activate(device_.ordinal());
  cudaDeviceSynchronize();
  block = {};
}

Layer::Layer(std::shared_ptr<FrameMemory> from, ivec2 extent, int width, Type element)
    : home(std::move(from)), size(extent), channels(width), type(element) {
  memory = home->take(bytes());
}

Layer Layer::copied(bool to_host) const {
  home->check_process();
  const ContextGuard guard(home->device());
  Layer other(to_host ? std::make_shared<FrameMemory>(Device()) : home, size, channels, type);
  copy(home->device(), other.view<std::byte>(), view<const std::byte>());
  home->device().synchronize();
  return other;
}

}  // namespace lucida::python
