// What a failure on the render thread says about the device.
#pragma once

#include <exception>

#include "kernels/exec/device.h"

namespace lucida::viewer {

enum class Fault { kNoFault, kOutOfMemory, kGpuError, kGpuLost };

// Both wait for the device.
bool still_works(const Device& device);
Fault fault_of(const std::exception& error, const Device& device);

}  // namespace lucida::viewer
