#include "app/session/responsiveness.h"

#include <gtest/gtest.h>

namespace lucida {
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

}  // namespace
}  // namespace lucida
