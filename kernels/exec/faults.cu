#include <cstdlib>
#include <string>

#include <unistd.h>

#include "kernels/exec/faults.h"

namespace lucida {
namespace {

__global__ void trap() { __trap(); }

bool asked_for(const char* fault) {
  const char* folder = std::getenv("LUCIDA_FAULTS");
  return folder != nullptr && access((std::string(folder) + "/" + fault).c_str(), F_OK) == 0;
}

}  // namespace

bool memory_fault_injected(const Device& device) {
  return asked_for(device.is_cuda() ? "memory-cuda" : "memory-cpu");
}

void inject_kernel_fault(const Device& gpu) {
  if (asked_for("trap")) trap<<<1, 1, 0, gpu.stream()>>>();
}

}  // namespace lucida
