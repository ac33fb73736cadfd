#include "kernels/exec/device.h"

#include <charconv>

#include <tbb/info.h>

#include "kernels/core/format.h"
#include "kernels/exec/check.h"
#include "kernels/exec/code_probe.h"
#include "kernels/exec/device_fallback.h"
#include "kernels/exec/faults.h"

namespace lucida {
namespace {

/// As major * 10 + minor, or 0 if the driver will not say.
int compute_capability(int ordinal) {
  int major = 0;
  int minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal);
  return major * 10 + minor;
}

bool before_turing(int ordinal) { return compute_capability(ordinal) < 75; }

std::string card_text(int ordinal) {
  cudaDeviceProp gpu{};
  cudaGetDeviceProperties(&gpu, ordinal);
  return formatted("{} (compute capability {}.{})", std::string_view(gpu.name), gpu.major, gpu.minor);
}

std::string too_old_text(int ordinal) {
  return card_text(ordinal) + " is too old: Lucida needs Turing (7.5) or later";
}

/// `count` if there is none.
int first_from_turing_on(int count) {
  int ordinal = 0;
  while (ordinal < count && before_turing(ordinal)) ++ordinal;
  return ordinal;
}

/// The first GPU that opens, or else the CPU. `refusal` gets the reason why the first supported one did not.
Device first_working(std::string& refusal) {
  const GpuProbe probe = probe_gpus();
  refusal = probe.reason;
  for (int ordinal = first_from_turing_on(probe.count); ordinal < probe.count; ++ordinal) {
    try {
      return Device::cuda(ordinal);
    } catch (const Error& error) {
      if (refusal.empty()) refusal = error.what();
    }
  }
  return {};
}

}  // namespace

GpuProbe probe_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0)
    return first_from_turing_on(count) < count ? GpuProbe{count, {}} : GpuProbe{0, too_old_text(0)};
  cudaGetLastError();
  if (status == cudaErrorInsufficientDriver) return {0, "the NVIDIA driver is missing or too old"};
  return {0, cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)};
}

std::optional<std::string> fallback_warning(std::string_view name, const Device& opened) {
  if (name != "auto" || opened.is_cuda()) return std::nullopt;
  int driver = 0;
  int count = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0 || cudaGetDeviceCount(&count) == cudaErrorNoDevice) return std::nullopt;
  std::string refusal;
  first_working(refusal);
  return "rendering on the CPU: " + (refusal.empty() ? "the GPU was busy" : refusal);
}

Device Device::cuda(int ordinal, Priority priority) {
  const GpuProbe probe = probe_gpus();
  if (probe.count == 0) throw Error("no CUDA device: " + probe.reason);
  if (ordinal < 0 || ordinal >= probe.count) {
    throw Error("no CUDA device " + std::to_string(ordinal) + ": this machine has " +
                std::to_string(probe.count));
  }
  if (before_turing(ordinal)) throw Error(too_old_text(ordinal));
  Device device;
  device.ordinal_ = ordinal;
  device.activate();
  if (!has_gpu_code()) throw Error("this build has no code for " + card_text(ordinal));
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
  if (name == "cuda") return cuda(first_from_turing_on(probe_gpus().count));
  if (name == "auto") {
    std::string refusal;
    return first_working(refusal);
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
