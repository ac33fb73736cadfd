// The arrays that frames own, and that other libraries may borrow.
#pragma once

#include <map>
#include <mutex>

#include "app/python/core/guest.h"
#include "kernels/exec/buffer.h"

namespace lucida::python {

/// Uses a GPU's blocks again, since allocating and freeing them would take longer than tracing a layer. A
/// borrower may let go of one while kernels that read it are still queued, on any stream. So the blocks that
/// come back wait until there are enough of them to be worth synchronising the whole GPU for.
class FrameMemory : public std::enable_shared_from_this<FrameMemory> {
 public:
  explicit FrameMemory(Device device) : device_(std::move(device)) {}

  const Device& device() const { return device_; }
  /// Throws if this process is a fork of the one whose GPU it is on.
  void check_process() const;
  /// Uninitialised bytes. Any thread may call it, or let go of the result.
  std::shared_ptr<void> take(std::size_t bytes);

 private:
  using Blocks = std::multimap<std::size_t, Buffer<std::byte>>;

  Buffer<std::byte> idle_block(std::size_t bytes);
  void give_back(Buffer<std::byte> block);

  Device device_;
  pid_t process_ = getpid();
  std::mutex mutex_;
  /// By their sizes.
  Blocks idle_;
  Blocks returned_;
  std::size_t returned_bytes_ = 0;
};

/// By pixel, in rows from top to bottom.
struct Layer {
  enum class Type { kFloat, kInt, kByte };

  std::shared_ptr<FrameMemory> home;
  std::shared_ptr<void> memory;
  ivec2 size{0};
  int channels = 1;
  Type type = Type::kFloat;

  Layer() = default;
  Layer(std::shared_ptr<FrameMemory> from, ivec2 extent, int width, Type element);

  std::size_t bytes() const { return pixel_count(size) * channels * (type == Type::kByte ? 1 : 4); }
  template <class T>
  View<T> view() const {
    return {static_cast<T*>(memory.get()), bytes() / sizeof(T)};
  }
  /// On the same device, or on the CPU. It is whole on return.
  Layer copied(bool to_host) const;
};

}  // namespace lucida::python
