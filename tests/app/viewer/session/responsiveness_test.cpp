#include "app/viewer/session/responsiveness.h"

#include <gtest/gtest.h>

namespace lucida::viewer {
namespace {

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

TEST(Responsiveness, ForgetsOldFramesButForTheirCountAndTheSlowest) {
  Responsiveness meter;
  for (std::size_t i = 0; i < 3 * Tally::kKept; ++i) meter.drew_under_load(i < 2 * Tally::kKept ? 25 : 10);
  const Spread spread = meter.loaded_frame_ms();
  EXPECT_EQ(spread.count, 3 * Tally::kKept);
  EXPECT_EQ(spread.p95, 10);
  EXPECT_EQ(spread.max, 25);
  EXPECT_DOUBLE_EQ(meter.loaded_frames_per_second(), 50);
}

TEST(Responsiveness, EditsThatNeverReachTheScreenDoNotPileUp) {
  Responsiveness meter;
  for (u64 edit = 1; edit <= 100000; ++edit)
    meter.edited({edit, Invalidates::kAccumulation}, static_cast<double>(edit));
  meter.swapped(100000, 100000, 1, 100001);
  EXPECT_LT(meter.latency_ms().count, 5000);
  EXPECT_EQ(meter.latency_ms().max, 100000);
}

}  // namespace
}  // namespace lucida::viewer
