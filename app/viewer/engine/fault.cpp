#include "app/viewer/engine/fault.h"

#include <new>

#include "kernels/core/error.h"
#include "kernels/exec/check.h"

namespace lucida::viewer {

bool still_works(const Device& device) {
  try {
    device.synchronize();
    return true;
  } catch (const CudaError&) {
    return false;
  }
}

Fault fault_of(const std::exception& error, const Device& device) {
  const auto* cuda = dynamic_cast<const CudaError*>(&error);
  if (!still_works(device)) return Fault::kGpuLost;
  if (cuda != nullptr)
    return cuda->code() == cudaErrorMemoryAllocation ? Fault::kOutOfMemory : Fault::kGpuError;
  const bool memory = dynamic_cast<const OutOfMemory*>(&error) != nullptr ||
                      dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return memory ? Fault::kOutOfMemory : Fault::kNoFault;
}

}  // namespace lucida::viewer
