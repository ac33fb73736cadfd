// Opens devices on mock machines. This program has no CUDA runtime but the functions below.
#include "kernels/exec/device.h"

#include <cstring>
#include <vector>

#include <gmock/gmock.h>

#include "kernels/exec/check.h"
#include "kernels/exec/code_probe.h"
#include "kernels/exec/device_fallback.h"
#include "kernels/exec/faults.h"

namespace {

struct Card {
  const char* name;
  int major;
  int minor;
  bool has_code = true;
  bool busy = false;
};

struct Machine {
  std::vector<Card> cards;
  int driver = 13000;
  int current = 0;
} machine;

constexpr Card kPascal{"GeForce GTX 1080", 6, 1};
constexpr Card kVolta{"TITAN V", 7, 0};
constexpr Card kTuring{"GeForce RTX 2060", 7, 5};

}  // namespace

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine.driver;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count) {
  if (machine.driver < 13000) return cudaErrorInsufficientDriver;
  *count = static_cast<int>(machine.cards.size());
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal) {
  const Card& card = machine.cards.at(ordinal);
  *value = attribute == cudaDevAttrComputeCapabilityMinor ? card.minor : card.major;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* gpu, int ordinal) {
  const Card& card = machine.cards.at(ordinal);
  std::strncpy(gpu->name, card.name, sizeof gpu->name - 1);
  gpu->major = card.major;
  gpu->minor = card.minor;
  return cudaSuccess;
}
cudaError_t cudaSetDevice(int ordinal) {
  machine.current = ordinal;
  return machine.cards.at(ordinal).busy ? cudaErrorDevicesUnavailable : cudaSuccess;
}
const char* cudaGetErrorString(cudaError_t code) {
  return code == cudaErrorDevicesUnavailable ? "busy" : "none";
}
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaDeviceGetStreamPriorityRange(int* /*lowest*/, int* /*highest*/) { return cudaSuccess; }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* /*stream*/, unsigned /*flags*/, int /*priority*/) {
  return cudaSuccess;
}
cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }

namespace lucida {

bool has_gpu_code() { return machine.cards.at(machine.current).has_code; }
void inject_kernel_fault(const Device& /*gpu*/) {}

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

std::optional<std::string> warning_of(std::string_view name) {
  return fallback_warning(name, Device::open(name));
}

TEST(Cards, OneOlderThanTuringGetsTheCpuAndAWarning) {
  for (const Card& card : {kPascal, kVolta}) {
    machine = {{card}};
    const auto explains = AllOf(HasSubstr(card.name), HasSubstr("Turing"));
    EXPECT_EQ(Device::open("auto").id(), "cpu");
    EXPECT_THAT(warning_of("auto"), Optional(explains));
    EXPECT_EQ(warning_of("cpu"), std::nullopt);
    EXPECT_THAT([] { Device::open("cuda"); }, ThrowsMessage<Error>(explains));
    EXPECT_THAT(probe_gpus().reason, explains);
  }
}

TEST(Cards, AnOldOneBesideANewOneIsPassedOver) {
  machine = {{kPascal, kTuring}};
  EXPECT_EQ(Device::open("auto").id(), "cuda:1");
  EXPECT_EQ(Device::open("cuda").id(), "cuda:1");
  EXPECT_EQ(warning_of("auto"), std::nullopt);
  EXPECT_THAT([] { Device::open("cuda:0"); }, ThrowsMessage<Error>(HasSubstr("GTX 1080")));
}

TEST(Cards, OneThatIsBusyOrHasNoCodeInThisBuildIsPassedOver) {
  machine = {{kPascal, {"GeForce RTX 3060", 8, 6, false}, {"GeForce RTX 4070", 8, 9, true, true}, kTuring}};
  EXPECT_EQ(Device::open("auto").id(), "cuda:3");
  machine.cards.pop_back();
  EXPECT_THAT(warning_of("auto"), Optional(HasSubstr("no code for GeForce RTX 3060")));
}

TEST(Cards, AnOldDriverIsWorthAWarningAndNoCardIsNot) {
  machine = {.cards = {kTuring}, .driver = 12020};
  EXPECT_THAT(warning_of("auto"), Optional(HasSubstr("driver")));
  for (const int driver : {0, 13000}) {
    machine = {.driver = driver};
    EXPECT_EQ(warning_of("auto"), std::nullopt);
  }
}

}  // namespace
}  // namespace lucida
