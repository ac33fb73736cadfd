// Owning arrays in a Device's memory.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "kernels/core/view.h"
#include "kernels/exec/device.h"

namespace lucida {

namespace detail {

struct Release {
  bool cuda = false;
  std::size_t bytes = 0;
  void operator()(void* memory) const;
};
using Memory = std::unique_ptr<void, Release>;

Memory allocate(const Device& device, std::size_t count, std::size_t element_size);
void copy_bytes(const Device& device, void* to, const void* from, std::size_t bytes);
void set_bytes(const Device& device, void* to, u8 value, std::size_t bytes);

}  // namespace detail

/// Bytes that all Buffers hold on the GPUs, or on the CPU if that is the device.
std::size_t allocated_bytes(const Device& device);

/// Queues a copy on the device's stream. Either side may be host memory.
template <class T>
void copy(const Device& device, View<T> to, std::type_identity_t<View<const T>> from) {
  detail::copy_bytes(device, to.data, from.data, from.size * sizeof(T));
}

/// Queues the setting of every byte of the elements to `value`.
template <class T>
void set_bytes(const Device& device, View<T> elements, u8 value) {
  detail::set_bytes(device, elements.data, value, elements.size * sizeof(T));
}

/// Waits for the device's queued work and returns the elements.
template <class T>
std::vector<std::remove_const_t<T>> download(const Device& device, View<T> from) {
  std::vector<std::remove_const_t<T>> host(from.size);
  detail::copy_bytes(device, host.data(), from.data, from.size * sizeof(T));
  device.synchronize();
  return host;
}

template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// Uninitialised elements. Throws OutOfMemory, which gives the size, if they do not fit.
  Buffer(Device device, std::size_t count)
      : device_(std::move(device)), memory_(detail::allocate(device_, count, sizeof(T))) {}
  Buffer(Device device, std::span<const T> host) : Buffer(std::move(device), host.size()) { upload(host); }

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t bytes() const { return memory_ ? memory_.get_deleter().bytes : 0; }
  std::size_t size() const { return bytes() / sizeof(T); }
  View<T> view() const { return {data(), size()}; }
  const Device& device() const { return device_; }

  /// Overwrites the first host.size() elements; `host` is free again on return.
  void upload(std::span<const T> host) {
    copy(device_, view(), {host.data(), host.size()});
    device_.synchronize();
  }
  std::vector<T> download() const { return lucida::download(device_, view()); }
  void zero() { set_bytes(device_, view(), 0); }

  /// Makes room for at least `count` elements on `device`. The contents are lost if it has to grow.
  void reserve(const Device& device, std::size_t count) {
    if (count <= size() && device.stream() == device_.stream()) return;
    memory_.reset();
    *this = Buffer(device, count);
  }

 private:
  Device device_;
  detail::Memory memory_;
};

}  // namespace lucida
