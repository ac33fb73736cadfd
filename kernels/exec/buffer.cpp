#include "kernels/exec/buffer.h"

#include <cstring>
#include <new>

#include "kernels/exec/check.h"
#include "kernels/exec/memory_use.h"

namespace lucida {
namespace {

constexpr std::align_val_t kHostAlignment{64};

void* try_allocate(const Device& device, std::size_t bytes) {
  if (!device.is_cuda()) return ::operator new(bytes, kHostAlignment, std::nothrow);
  device.activate();
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status != cudaErrorMemoryAllocation) check_cuda(status, "cudaMalloc");
  cudaGetLastError();
  return memory;
}

}  // namespace

namespace detail {

void Release::operator()(void* memory) const {
  count_freed(cuda, bytes);
  if (cuda) {
    cudaFree(memory);
  } else {
    ::operator delete(memory, kHostAlignment);
  }
}

Memory allocate(const Device& device, std::size_t count, std::size_t element_size) {
  if (count == 0) return {};
  const std::size_t bytes = count <= PTRDIFF_MAX / element_size ? count * element_size : PTRDIFF_MAX;
  void* memory = nullptr;
  allocate_counted(device, bytes, [&] {
    memory = bytes < PTRDIFF_MAX ? try_allocate(device, bytes) : nullptr;
    return memory != nullptr;
  });
  return Memory(memory, Release{device.is_cuda(), bytes});
}

void copy_bytes(const Device& device, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (device.is_cuda()) {
    LUCIDA_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device.stream()));
  } else {
    std::memcpy(to, from, bytes);
  }
}

void set_bytes(const Device& device, void* to, u8 value, std::size_t bytes) {
  if (bytes == 0) return;
  if (device.is_cuda()) {
    LUCIDA_CUDA(cudaMemsetAsync(to, value, bytes, device.stream()));
  } else {
    std::memset(to, value, bytes);
  }
}

}  // namespace detail
}  // namespace lucida
