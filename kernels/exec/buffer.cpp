#include "kernels/exec/buffer.h"

#include <array>
#include <atomic>
#include <cstring>
#include <new>

#include "kernels/core/format.h"
#include "kernels/exec/check.h"
#include "kernels/exec/faults.h"

namespace lucida {
namespace {

constexpr std::align_val_t kHostAlignment{64};

std::atomic<std::size_t>& tally(bool cuda) {
  static std::array<std::atomic<std::size_t>, 2> bytes{};
  return bytes[cuda ? 1 : 0];
}

}  // namespace

std::size_t allocated_bytes(const Device& device) { return tally(device.is_cuda()); }

namespace detail {

void Release::operator()(void* memory) const {
  tally(cuda) -= bytes;
  if (cuda) {
    cudaFree(memory);
  } else {
    ::operator delete(memory, kHostAlignment);
  }
}

Memory allocate(const Device& device, std::size_t count, std::size_t element_size) {
  if (count == 0) return {};
  const std::size_t bytes = count * element_size;
  void* memory = nullptr;
  if (count <= PTRDIFF_MAX / element_size && !memory_fault_injected(device)) {
    if (device.is_cuda()) {
      device.activate();
      const cudaError_t status = cudaMalloc(&memory, bytes);
      if (status != cudaErrorMemoryAllocation) check_cuda(status, "cudaMalloc");
      cudaGetLastError();
    } else {
      memory = ::operator new(bytes, kHostAlignment, std::nothrow);
    }
  }
  if (memory == nullptr) {
    throw OutOfMemory(formatted("{:.0f} MB do not fit in the free memory of {}",
                                static_cast<double>(count) * static_cast<double>(element_size) / 1e6,
                                device.id()));
  }
  tally(device.is_cuda()) += bytes;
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
