// A compiled kernel in the worker's CUDA context, as it is or with bounds checks.
#pragma once

#include "app/lab/live/bounds_checks.h"
#include "app/lab/live/channel.h"
#include "app/lab/live/launch_shape.h"
#include "app/lab/live/program.h"
#include "kernels/core/view.h"
#include "kernels/exec/check.h"

namespace lucida::lab::live {

/// A request that carries the program to the worker. Its first blob is the cubin.
Message program_message(const char* job, const Program& program);

/// Global memory that a checked kernel may touch.
struct AllowedArray {
  /// For messages; it may be empty.
  std::string name;
  const void* data = nullptr;
  std::size_t bytes = 0;
  std::size_t element_bytes = 1;
};

/// Such as "line 6 read out of bounds, at a[1]: a has 1 element".
std::string describe_trespass(const CheckedAccess& access, u64 address, std::span<const AllowedArray> arrays);

class LoadedKernel {
 public:
  enum class Build { kPlain, kChecked };

  LoadedKernel(Device device, const Message& program, Build build);
  LoadedKernel(const LoadedKernel&) = delete;
  LoadedKernel& operator=(const LoadedKernel&) = delete;
  ~LoadedKernel() { cudaLibraryUnload(library_); }

  const Directives& directives() const { return directives_; }
  void launch(const Launch& shape, void** arguments) const;
  /// Queues the writing of a whole __constant__ variable.
  void set_constant(const std::string& name, const void* value) const;

  // These two do nothing for a plain build.
  void allow(std::vector<AllowedArray> arrays);
  /// Waits for the device. The first access that a check has stopped, in words; empty if none.
  std::string trespass() const;

 private:
  View<u8> variable(const char* name) const;

  Device device_;
  Directives directives_;
  std::vector<CheckedAccess> accesses_;
  std::vector<AllowedArray> allowed_;
  cudaLibrary_t library_ = nullptr;
  cudaKernel_t kernel_ = nullptr;
};

}  // namespace lucida::lab::live
