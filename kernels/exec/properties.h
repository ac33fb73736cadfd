// What the CPU and each GPU are and can do, for the device page and `lucida devices`.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "kernels/exec/device.h"

namespace lucida {

/// One row of the device page.
struct Property {
  /// Its JSON field, which ends in the unit: "memory_bytes".
  std::string key;
  std::string label;
  std::variant<std::int64_t, double, std::string> value;
  /// The value as people read it, with its unit: "79.2 GiB".
  std::string text;
};

struct DeviceProperties {
  /// As Device::id() gives it.
  std::string id;
  std::string name;
  std::vector<Property> properties;
};

/// The maker's name for it, such as "NVIDIA H100 80GB HBM3".
std::string device_name(const Device& device);
DeviceProperties device_properties(const Device& device);
/// The CPU, then each GPU. This starts CUDA on every GPU, so keep the result.
std::vector<DeviceProperties> all_device_properties();

/// Bytes that can be allocated now: on the CPU, without swapping or passing a container's limit.
std::size_t free_memory(const Device& device);

}  // namespace lucida
