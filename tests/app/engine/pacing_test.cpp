#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include "app/engine/background.h"
#include "app/engine/preview.h"
#include "app/engine/responsiveness.h"
#include "kernels/exec/parallel.h"
#include "tests/support/eventually.h"

namespace lucida {
namespace {

TEST(Preview, SettlesOnADividerThatIsFastEnoughAndNoCoarserThanNeeded) {
  constexpr double kTargetMs = 14;
  for (const double full_ms : {1.0, 13.0, 17.0, 55.0, 400.0, 3000.0}) {
    const auto cost = [full_ms](int divider) { return full_ms / (divider * divider); };
    for (const int start : {1, 5, kMaxDivider}) {
      const int divider = next_divider(start, cost(start), kTargetMs);
      EXPECT_LE(cost(divider), 1.15 * kTargetMs);
      EXPECT_TRUE(divider == 1 || cost(divider - 1) > 0.95 * kTargetMs) << full_ms;
      EXPECT_EQ(next_divider(divider, cost(divider), kTargetMs), divider);
    }
  }
}

TEST(Responsiveness, CountsOvertakenEditsAndOnlyTheTimeSpentMoving) {
  // An edit and a swap every 10 ms, with a new picture on every second swap.
  Responsiveness meter;
  for (u64 edit = 1; edit <= 101; ++edit) {
    const double time = 5000 + 10.0 * static_cast<double>(edit);
    meter.edited({edit, Invalidates::kAccumulation}, time);
    meter.swapped(edit / 2 * 2, edit, 2, time + 10);
  }
  meter.swapped(100, 101, 1, 9000);
  EXPECT_DOUBLE_EQ(meter.moving_seconds(), 1);
  EXPECT_DOUBLE_EQ(meter.frames_per_second(), 100);
  EXPECT_DOUBLE_EQ(meter.pictures_per_second(), 50);
  EXPECT_EQ(meter.latency_ms().count, 100);
  EXPECT_DOUBLE_EQ(meter.latency_ms().max, 20);
}

TEST(Background, DeliversOnlyTheNewestRequestAndItsFailure) {
  Background<int> background;
  background.request([](Progress&) -> int { throw std::runtime_error("overtaken"); });
  background.request([](Progress&) { return 2; });
  background.request([](Progress&) { return 3; });
  std::optional<int> result;
  ASSERT_TRUE(test::eventually([&] { return (result = background.poll()).has_value(); }));
  EXPECT_EQ(result, 3);
  background.request([](Progress&) -> int { throw std::runtime_error("broken"); });
  EXPECT_THROW(test::eventually([&] { return background.poll().has_value(); }), std::runtime_error);
  EXPECT_FALSE(background.busy());
}

// Cancelling throws from inside nested loops, and the code after an inner one trusts its results.
TEST(Background, AnExceptionNeverCutsAnotherBranchesInnerLoopShort) {
  std::atomic<int> cut_short = 0;
  const auto branch = [&](std::size_t i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(i == 0 ? 20 : 40));
    if (i == 0) throw Cancelled();
    std::atomic<int> done = 0;
    parallel_for(100, [&](std::size_t) { ++done; });
    cut_short += done < 100 ? 1 : 0;
  };
  for (int round = 0; round < 5; ++round) EXPECT_THROW(parallel_for(2, branch), Cancelled);
  EXPECT_EQ(cut_short, 0);
}

}  // namespace
}  // namespace lucida
