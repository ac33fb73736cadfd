#include "kernels/exec/device.h"

#include <charconv>

#include <tbb/info.h>

#include "kernels/exec/check.h"
#include "kernels/exec/faults.h"

namespace lucida {

GpuProbe probe_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return {count, {}};
  cudaGetLastError();
  if (status == cudaErrorInsufficientDriver) return {0, "the NVIDIA driver is missing or too old"};
  return {0, cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)};
}

Device Device::cuda(int ordinal, Priority priority) {
  const GpuProbe probe = probe_gpus();
  if (probe.count == 0) throw Error("no CUDA device: " + probe.reason);
  if (ordinal < 0 || ordinal >= probe.count) {
    throw Error("no CUDA device " + std::to_string(ordinal) + ": this machine has " +
                std::to_string(probe.count));
  }
  Device device;
  device.ordinal_ = ordinal;
  device.activate();
  LUCIDA_CUDA(cudaDeviceGetAttribute(&device.multiprocessors_, cudaDevAttrMultiProcessorCount, ordinal));
  int lowest = 0;
  int highest = 0;
  LUCIDA_CUDA(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  cudaStream_t stream = nullptr;
  LUCIDA_CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                           priority == Priority::kHigh ? highest : lowest));
  device.stream_.reset(stream, cudaStreamDestroy);
  return device;
}

Device Device::open(std::string_view name) {
  if (name == "cpu") return {};
  if (name == "cuda") return cuda(0);
  if (name == "auto") {
    for (int ordinal = 0; ordinal < probe_gpus().count; ++ordinal) {
      try {
        return cuda(ordinal);
      } catch (const CudaError&) {
        continue;  // taken by another process, or out of memory
      }
    }
    return {};
  }
  if (constexpr std::string_view kPrefix = "cuda:"; name.starts_with(kPrefix)) {
    int ordinal = 0;
    const char* end = name.data() + name.size();
    const auto [stop, error] = std::from_chars(name.data() + kPrefix.size(), end, ordinal);
    if (error == std::errc() && stop == end && ordinal >= 0) return cuda(ordinal);
  }
  throw UsageError("unknown device '" + std::string(name) + "': use auto, cpu, cuda or cuda:N");
}

std::string Device::id() const { return is_cuda() ? "cuda:" + std::to_string(ordinal_) : "cpu"; }

int Device::processors() const { return is_cuda() ? multiprocessors_ : tbb::info::default_concurrency(); }

void Device::activate() const {
  if (is_cuda()) LUCIDA_CUDA(cudaSetDevice(ordinal_));
}

void Device::synchronize() const {
  if (!is_cuda()) return;
  inject_kernel_fault(*this);
  LUCIDA_CUDA(cudaStreamSynchronize(stream()));
}

}  // namespace lucida
