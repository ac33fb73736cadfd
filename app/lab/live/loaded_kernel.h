// A compiled kernel in the worker's CUDA context.
#pragma once

#include "app/lab/live/channel.h"
#include "app/lab/live/launch_shape.h"
#include "app/lab/live/program.h"
#include "kernels/exec/check.h"

namespace lucida::lab::live {

/// A request that carries the program to the worker. Its first blob is the cubin.
Message program_message(const char* job, const Program& program);

class LoadedKernel {
 public:
  LoadedKernel(Device device, const Message& program);
  LoadedKernel(const LoadedKernel&) = delete;
  LoadedKernel& operator=(const LoadedKernel&) = delete;
  ~LoadedKernel() { cudaLibraryUnload(library_); }

  const Directives& directives() const { return directives_; }
  void launch(const Launch& shape, void** arguments) const;
  /// Queues the writing of a __constant__ variable.
  void set_constant(const std::string& name, const void* value) const;

 private:
  Device device_;
  Directives directives_;
  cudaLibrary_t library_ = nullptr;
  cudaKernel_t kernel_ = nullptr;
};

}  // namespace lucida::lab::live
