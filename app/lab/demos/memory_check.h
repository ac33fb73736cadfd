// Asks whether a problem fits a device, before any of it is allocated.
#pragma once

#include <optional>
#include <string>

#include "kernels/exec/device.h"

namespace lucida::lab {

/// Why `bytes` cannot be allocated on the device, or nothing if they can.
std::optional<std::string> lack_of_memory(const Device& device, double bytes);
/// Throws that as an Error. The host would otherwise promise the memory, and end the process on its use.
void require_memory(const Device& device, double bytes);

}  // namespace lucida::lab
