// Page-locked host memory, which a GPU's copy engines and kernels reach directly.
#pragma once

#include <memory>

#include "kernels/core/view.h"
#include "kernels/exec/check.h"
#include "kernels/exec/device.h"

namespace lucida::lab {

/// Uninitialised elements; ordinary memory if the device is the CPU.
template <class T>
class Pinned {
 public:
  Pinned(const Device& device, std::size_t count) : size_(count) {
    if (device.is_cuda()) {
      void* memory = nullptr;
      LUCIDA_CUDA(cudaMallocHost(&memory, (count + 1) * sizeof(T)));
      memory_ = {static_cast<T*>(memory), [](T* p) { cudaFreeHost(p); }};
    } else {
      memory_ = {new T[count], [](T* p) { delete[] p; }};
    }
  }

  T* data() const { return memory_.get(); }
  View<T> view() const { return {data(), size_}; }

 private:
  std::unique_ptr<T, void (*)(T*)> memory_{nullptr, nullptr};
  std::size_t size_;
};

}  // namespace lucida::lab
