#include "kernels/exec/properties.h"

#include <algorithm>
#include <fstream>
#include <optional>

#include "kernels/core/format.h"
#include "kernels/exec/check.h"
#include "kernels/exec/code_probe.h"

namespace lucida {
namespace {

/// What follows `name` and its separator on the first line of a /proc or /sys file that starts with it.
std::optional<std::string> system_field(const char* path, std::string_view name) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t value = line.find_first_not_of(" \t:", name.size());
    if (line.starts_with(name) && value != std::string::npos) return line.substr(value);
  }
  return std::nullopt;
}

std::size_t host_memory(std::string_view field) {
  return std::stoull(system_field("/proc/meminfo", field).value_or("0")) * 1024;
}

std::size_t free_host_memory() {
  const std::size_t available = host_memory("MemAvailable");
  const std::string limit = system_field("/sys/fs/cgroup/memory.max", "").value_or("max");
  if (limit == "max") return available;
  const std::size_t allowed = std::stoull(limit);
  const std::size_t used = std::stoull(system_field("/sys/fs/cgroup/memory.stat", "anon ").value_or("0"));
  return std::min(available, allowed - std::min(used, allowed));
}

Property words(const char* key, const char* label, const std::string& text) {
  return {key, label, text, text};
}

Property count(const char* key, const char* label, std::int64_t value, std::string_view unit = "") {
  return {key, label, value, formatted("{}{}", value, unit)};
}

Property bytes(const char* key, const char* label, std::size_t value) {
  const int shift = value >= 1U << 30 ? 30 : value >= 1U << 20 ? 20 : 10;
  const double scaled = static_cast<double>(value) / (1 << shift);
  return {key, label, static_cast<std::int64_t>(value), formatted("{:.4g} {}iB", scaled, " KMG"[shift / 10])};
}

Property extent(const char* key, const char* label, const int* xyz) {
  return words(key, label, formatted("{} x {} x {}", xyz[0], xyz[1], xyz[2]));
}

Property version(const char* key, const char* label, int cuda_version) {
  return words(key, label, formatted("{}.{}", cuda_version / 1000, cuda_version % 1000 / 10));
}

/// Leaves the calling thread on the GPU that it was using.
std::string code_on(int ordinal) {
  int previous = 0;
  LUCIDA_CUDA(cudaGetDevice(&previous));
  const cudaError_t status = cudaSetDevice(ordinal);
  const std::string code =
      status == cudaSuccess ? describe_gpu_code() : std::string("unknown: ") + cudaGetErrorString(status);
  cudaSetDevice(previous);
  cudaGetLastError();
  return code;
}

cudaDeviceProp query(int ordinal) {
  cudaDeviceProp gpu{};
  LUCIDA_CUDA(cudaGetDeviceProperties(&gpu, ordinal));
  return gpu;
}

DeviceProperties gpu_properties(int ordinal) {
  const cudaDeviceProp gpu = query(ordinal);
  int core_khz = 0;
  int memory_khz = 0;
  int driver = 0;
  int runtime = 0;
  LUCIDA_CUDA(cudaDeviceGetAttribute(&core_khz, cudaDevAttrClockRate, ordinal));
  LUCIDA_CUDA(cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, ordinal));
  LUCIDA_CUDA(cudaDriverGetVersion(&driver));
  LUCIDA_CUDA(cudaRuntimeGetVersion(&runtime));
  const double gb_per_s = 2 * (memory_khz * 1e3) * (gpu.memoryBusWidth / 8.0) / 1e9;  // double data rate
  return {"cuda:" + std::to_string(ordinal),
          gpu.name,
          {words("compute_capability", "Compute capability", formatted("{}.{}", gpu.major, gpu.minor)),
           count("multiprocessors", "Multiprocessors", gpu.multiProcessorCount),
           count("clock_mhz", "Core clock", core_khz / 1000, " MHz"),
           count("memory_clock_mhz", "Memory clock", memory_khz / 1000, " MHz"),
           count("memory_bus_bits", "Memory bus", gpu.memoryBusWidth, " bits"),
           {"peak_gb_per_s", "Peak bandwidth", gb_per_s, formatted("{:.0f} GB/s", gb_per_s)},
           bytes("memory_bytes", "Global memory", gpu.totalGlobalMem),
           bytes("l2_cache_bytes", "L2 cache", gpu.l2CacheSize),
           bytes("constant_memory_bytes", "Constant memory", gpu.totalConstMem),
           bytes("shared_per_block_bytes", "Shared memory a block", gpu.sharedMemPerBlock),
           bytes("shared_per_block_optin_bytes", "Shared memory on request", gpu.sharedMemPerBlockOptin),
           bytes("shared_per_multiprocessor_bytes", "Shared memory an SM", gpu.sharedMemPerMultiprocessor),
           count("registers_per_block", "Registers a block", gpu.regsPerBlock),
           count("warp_size", "Warp size", gpu.warpSize),
           count("max_threads_per_block", "Threads a block", gpu.maxThreadsPerBlock),
           count("max_threads_per_multiprocessor", "Threads an SM", gpu.maxThreadsPerMultiProcessor),
           count("max_blocks_per_multiprocessor", "Blocks an SM", gpu.maxBlocksPerMultiProcessor),
           extent("max_block", "Largest block", gpu.maxThreadsDim),
           extent("max_grid", "Largest grid", gpu.maxGridSize),
           count("copy_engines", "Copy engines", gpu.asyncEngineCount),
           version("driver_version", "Driver's CUDA version", driver),
           version("runtime_version", "Runtime's CUDA version", runtime),
           words("code", "This build runs", code_on(ordinal))}};
}

}  // namespace

std::string device_name(const Device& device) {
  if (device.is_cuda()) return query(device.ordinal()).name;
  return system_field("/proc/cpuinfo", "model name").value_or("CPU");
}

DeviceProperties device_properties(const Device& device) {
  if (device.is_cuda()) return gpu_properties(device.ordinal());
  return {device.id(),
          device_name(device),
          {count("threads", "Threads", device.processors()),
           bytes("memory_bytes", "Memory", host_memory("MemTotal"))}};
}

std::vector<DeviceProperties> all_device_properties() {
  std::vector<DeviceProperties> all = {device_properties(Device())};
  const int gpus = probe_gpus().count;
  for (int ordinal = 0; ordinal < gpus; ++ordinal) all.push_back(gpu_properties(ordinal));
  return all;
}

std::size_t free_memory(const Device& device) {
  if (!device.is_cuda()) return free_host_memory();
  std::size_t free = 0;
  std::size_t total = 0;
  device.activate();
  LUCIDA_CUDA(cudaMemGetInfo(&free, &total));
  return free;
}

}  // namespace lucida
