// Host arrays as a Device sees them: the CPU reads them in place, a GPU reads a copy.
#pragma once

#include "kernels/exec/buffer.h"

namespace lucida {

/// Valid while `host` and `copy` are left alone. Its pointer is null if `host` is empty.
template <class T>
View<const T> mirror(const Device& device, const std::vector<T>& host, Buffer<T>& copy) {
  if (host.empty()) return {};
  if (!device.is_cuda()) return {host.data(), host.size()};
  copy.reserve(device, host.size());
  copy.upload(host);
  return {copy.data(), host.size()};
}

}  // namespace lucida
