#include "app/lab/demos/memory_check.h"

#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/properties.h"

namespace lucida::lab {

std::optional<std::string> lack_of_memory(const Device& device, double bytes) {
  const auto free = static_cast<double>(free_memory(device));
  if (bytes <= 0.95 * free) return std::nullopt;
  return formatted("{:.0f} MB do not fit in the memory of {}, which has {:.0f} MB to spare", bytes / 1e6,
                   device.id(), 0.95 * free / 1e6);
}

void require_memory(const Device& device, double bytes) {
  if (const std::optional<std::string> lack = lack_of_memory(device, bytes)) throw Error(*lack);
}

}  // namespace lucida::lab
