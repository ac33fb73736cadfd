// How much of a device's memory this process takes, and the memory that gives way when there is too little.
#pragma once

#include <functional>
#include <mutex>

#include "kernels/exec/buffer.h"

namespace lucida {

/// allocated_bytes(), and on a GPU what the driver is estimated to keep for the process.
std::size_t process_bytes(const Device& device);

/// For memory that is in no Buffer, such as a texture's. If `allocate` returns false, it is called again once
/// Scratch has given way, and then OutOfMemory is thrown. The bytes count until count_freed().
void allocate_counted(const Device& device, std::size_t bytes, const std::function<bool()>& allocate);
void count_freed(bool cuda, std::size_t bytes);

/// Working memory that can be of almost any size, and keeps nothing between uses. It takes what the device
/// can spare, and is freed whenever another allocation would fail or pass its limit.
class Scratch {
 public:
  /// In bytes.
  struct Needs {
    /// Without this much it throws OutOfMemory.
    std::size_t least = 0;
    /// Less would be very slow, so the limit does not take it below this.
    std::size_t modest = 0;
    /// More would be no faster.
    std::size_t wanted = 0;
    /// For process_bytes(); 0 sets none.
    std::size_t limit = 0;
  };

  /// Other threads that need the memory wait while this exists. Its own thread must not allocate.
  struct Lease {
    View<std::byte> bytes;
    std::unique_lock<std::mutex> lock;
  };

  explicit Scratch(Device device);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Grows or shrinks to suit first.
  Lease lease(const Needs& needs);

 private:
  friend void allocate_counted(const Device& device, std::size_t bytes,
                               const std::function<bool()>& allocate);

  void fit(const Needs& needs);
  void give_way();

  Device device_;
  Buffer<std::byte> memory_;
  std::size_t limit_ = 0;
  std::mutex in_use_;
};

}  // namespace lucida
