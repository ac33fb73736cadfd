// Makes a device fail on purpose, so that recovery can be tested.
#pragma once

#include "kernels/exec/device.h"

namespace lucida {

/// Tests name a folder in LUCIDA_FAULTS. While it holds a file called "memory-cpu" or "memory-cuda", no
/// allocation on that kind of device succeeds.
bool memory_fault_injected(const Device& device);
/// While it holds one called "trap", queues a kernel that aborts, which spoils the GPU for this process as an
/// illegal address would.
void inject_kernel_fault(const Device& gpu);

}  // namespace lucida
