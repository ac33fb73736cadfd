#include "kernels/exec/memory_use.h"

#include <future>

#include "kernels/core/error.h"
#include "tests/support/devices.h"

namespace lucida {
namespace {

LUCIDA_DEVICE_SUITE(ScratchMemory);

constexpr std::size_t kMebibyte = 1 << 20;

TEST_P(ScratchMemory, TakesWhatIsWantedAndKeepsItForSmallerJobs) {
  Scratch scratch(device);
  const View<std::byte> first = scratch.lease({.least = kMebibyte, .wanted = 8 * kMebibyte}).bytes;
  EXPECT_EQ(first.size, 8 * kMebibyte);
  EXPECT_EQ(scratch.lease({.least = kMebibyte, .wanted = 2 * kMebibyte}).bytes.size, first.size);
  EXPECT_EQ(scratch.lease({.least = kMebibyte, .wanted = 16 * kMebibyte}).bytes.size, 16 * kMebibyte);
  EXPECT_EQ(scratch.lease({.least = 20 * kMebibyte, .wanted = kMebibyte}).bytes.size, 20 * kMebibyte);
}

TEST_P(ScratchMemory, KeepsTheProcessBelowItsLimitWhileOtherThingsComeAndGo) {
  Scratch scratch(device);
  const Scratch::Needs needs{
      .least = kMebibyte, .wanted = 64 * kMebibyte, .limit = process_bytes(device) + 32 * kMebibyte};
  std::vector<Buffer<std::byte>> others;
  for (std::size_t left = 32; left > 8; left -= 8) {
    EXPECT_GT(scratch.lease(needs).bytes.size, (left - 1) * kMebibyte);
    EXPECT_LE(process_bytes(device), needs.limit);
    others.emplace_back(device, 8 * kMebibyte);
    EXPECT_LE(process_bytes(device), needs.limit);
  }
  others.clear();
  EXPECT_GT(scratch.lease(needs).bytes.size, 31 * kMebibyte);
}

TEST_P(ScratchMemory, ALimitThatCannotBeMetLeavesAModestAmount) {
  Scratch scratch(device);
  scratch.lease({.wanted = 16 * kMebibyte});
  const Scratch::Needs needs{.least = 1, .modest = kMebibyte, .wanted = 16 * kMebibyte, .limit = 1};
  EXPECT_EQ(scratch.lease(needs).bytes.size, kMebibyte);
}

TEST_P(ScratchMemory, FailsOnlyIfTheLeastDoesNotFit) {
  EXPECT_THROW(Scratch(device).lease({.least = std::size_t{1} << 60}), OutOfMemory);
}

TEST_P(ScratchMemory, GivesWayToAFailingAllocationOnceItsLeaseHasEnded) {
  const std::size_t before = allocated_bytes(device);
  Scratch scratch(device);
  std::promise<void> tried;
  std::future<void> other;
  {
    const Scratch::Lease lease = scratch.lease({.wanted = kMebibyte});
    other = std::async(std::launch::async, [&] {
      int calls = 0;
      allocate_counted(device, 0, [&] {
        if (++calls == 1) tried.set_value();
        return allocated_bytes(device) == before;
      });
    });
    tried.get_future().wait();
    EXPECT_EQ(other.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    EXPECT_EQ(allocated_bytes(device), before + kMebibyte);
  }
  EXPECT_NO_THROW(other.get());
}

}  // namespace
}  // namespace lucida
