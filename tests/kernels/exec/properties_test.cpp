#include "kernels/exec/properties.h"

#include <algorithm>

#include <unistd.h>

#include "tests/support/devices.h"

namespace lucida {
namespace {

template <class T>
T value_of(const DeviceProperties& device, std::string_view key) {
  const auto found = std::ranges::find(device.properties, key, &Property::key);
  if (found == device.properties.end()) throw std::out_of_range(std::string(key));
  return std::get<T>(found->value);
}

TEST(Properties, TheCpuComesFirstWithTheMemoryThatTheSystemReports) {
  const std::vector<DeviceProperties> all = all_device_properties();
  ASSERT_EQ(all.size(), 1U + probe_gpus().count);
  EXPECT_EQ(all[0].id, "cpu");
  EXPECT_FALSE(all[0].name.empty());
  const auto total = value_of<std::int64_t>(all[0], "memory_bytes");
  EXPECT_LE(total, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  EXPECT_GT(free_memory(Device()), 0U);
  EXPECT_LE(free_memory(Device()), static_cast<std::size_t>(total));
}

TEST(Properties, AGpuHasTheLimitsThatCudaGuarantees) {
  LUCIDA_SKIP_WITHOUT_GPU();
  const Device device = Device::cuda(0);
  const DeviceProperties gpu = device_properties(device);
  EXPECT_EQ(gpu.name, device_name(device));
  EXPECT_EQ(value_of<std::int64_t>(gpu, "warp_size"), 32);
  EXPECT_EQ(value_of<std::int64_t>(gpu, "constant_memory_bytes"), 65536);
  EXPECT_EQ(value_of<std::string>(gpu, "max_block"), "1024 x 1024 x 64");
  const auto code = value_of<std::string>(gpu, "code");
  EXPECT_TRUE(code.starts_with("native") || code.starts_with("PTX")) << code;
}

}  // namespace
}  // namespace lucida
