#include "app/render/frame_pacer.h"

#include <gtest/gtest.h>

namespace lucida::render {
namespace {

constexpr double kTargetMs = 14;

/// A device that takes `fixed_ms` a frame, and `sample_ms` for a path a pixel.
struct PacedDevice {
  double fixed_ms;
  double sample_ms;

  double cost(int divider, float extra_paths = 0) const {
    return fixed_ms + sample_ms * (1 + extra_paths) / (divider * divider);
  }
  /// Returns how often the divider changed.
  int run(FramePacer& pacer, int frames) const {
    int changes = 0;
    for (int frame = 0; frame < frames; ++frame) {
      const int before = pacer.divider();
      pacer.finished(cost(before, pacer.extra_paths()));
      changes += pacer.divider() != before ? 1 : 0;
    }
    return changes;
  }
};

TEST(FramePacer, SettlesOnADividerThatIsFastEnoughAndNoCoarserThanNeeded) {
  for (const double fixed_ms : {0.0, 3.0, 7.0}) {
    for (const double sample_ms : {1.0, 6.0, 13.0, 17.0, 55.0, 400.0, 1500.0}) {
      for (int abandoned = 0; abandoned < 3; ++abandoned) {
        const PacedDevice device{fixed_ms, sample_ms};
        FramePacer pacer(kTargetMs);
        for (int i = 0; i < abandoned; ++i) pacer.abandoned();
        device.run(pacer, 100);
        EXPECT_LE(device.run(pacer, 100), 2) << fixed_ms << " " << sample_ms;
        const int divider = pacer.divider();
        EXPECT_LE(device.cost(divider, pacer.extra_paths()), 1.1 * kTargetMs);
        EXPECT_TRUE(divider == 1 || device.cost(divider - 1) > 0.85 * kTargetMs)
            << fixed_ms << " " << sample_ms;
      }
    }
  }
}

TEST(FramePacer, SpendsSpareTimeOnPathsAndGivesThoseUpFirst) {
  FramePacer pacer(kTargetMs);
  const PacedDevice quick{3, 6};
  quick.run(pacer, 60);
  EXPECT_NEAR(quick.cost(1, pacer.extra_paths()), 0.95 * kTargetMs, 0.1);
  EXPECT_EQ((PacedDevice{3, 11}.run(pacer, 60)), 0);
  EXPECT_EQ(pacer.extra_paths(), 0);
}

TEST(FramePacer, IgnoresASlowFrameNowAndThen) {
  FramePacer pacer(kTargetMs);
  for (int frame = 1; frame < 50; ++frame) {
    pacer.finished(frame % 5 == 0 ? 80 : kTargetMs);
    EXPECT_EQ(pacer.divider(), 1);
  }
}

}  // namespace
}  // namespace lucida::render
