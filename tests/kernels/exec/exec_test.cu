#include <gmock/gmock.h>

#include "kernels/core/philox.h"
#include "kernels/exec/buffer.h"
#include "kernels/exec/launch.cuh"
#include "tests/support/devices.h"

namespace lucida {
namespace {

LUCIDA_DEVICE_SUITE(Exec);

struct AddIndex {
  View<u64> values;
  LUCIDA_HD void operator()(std::size_t i) const { values[i] += i; }
};

struct FirstPhiloxBlock {
  View<vec4> out;
  LUCIDA_HD void operator()(std::size_t i) const { out[i] = philox4(0, 0, 0, 0); }
};

TEST_P(Exec, LaunchVisitsEveryIndexOnce) {
  for (const std::size_t count : {0, 1, 255, 257, 100'003}) {
    Buffer<u64> values(device, std::vector<u64>(count, 7));
    launch(device, count, AddIndex{values.view()});
    const std::vector<u64> result = values.download();
    ASSERT_EQ(result.size(), count);
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(result[i], i + 7);
  }
}

TEST_P(Exec, PhiloxGivesTheRandom123KnownAnswer) {
  const Buffer<vec4> out(device, 1);
  launch(device, 1, FirstPhiloxBlock{out.view()});
  EXPECT_TRUE(out.download()[0] == vec4(unit_float(0x6627e8d5), unit_float(0xe169c58d),
                                        unit_float(0xbc57ac4c), unit_float(0x9b00dbd8)));
}

TEST_P(Exec, BuffersAreCountedUntilReleased) {
  const std::size_t before = allocated_bytes(device);
  {
    Buffer<u32> first(device, 1000);
    const Buffer<u32> second = std::move(first);
    EXPECT_EQ(allocated_bytes(device), before + 4000);
  }
  EXPECT_EQ(allocated_bytes(device), before);
}

TEST_P(Exec, ASizeThatOverflowsGetsAMessage) {
  EXPECT_THAT([&] { return Buffer<u64>(device, std::size_t{1} << 62).size(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("do not fit")));
}

TEST(DeviceNames, BadOnesAreUsageErrorsAndMissingGpusAreFailures) {
  for (const char* name : {"gpu", "cuda:", "cuda:-1", "cuda:1x"})
    EXPECT_THROW(Device::open(name), UsageError);
  EXPECT_THAT([] { Device::open("cuda:99"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("no CUDA device")));
}

}  // namespace
}  // namespace lucida
