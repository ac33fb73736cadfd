// Tells the user why a machine with an NVIDIA card renders on its CPU.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/exec/device.h"

namespace lucida {

/// `opened` is what Device::open(name) gave. Nothing if it is a GPU, if the CPU was asked for, or if the
/// machine has no NVIDIA card.
std::optional<std::string> fallback_warning(std::string_view name, const Device& opened);

}  // namespace lucida
