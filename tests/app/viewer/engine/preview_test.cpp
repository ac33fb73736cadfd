#include "app/viewer/engine/preview.h"

#include <gtest/gtest.h>

namespace lucida::viewer {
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

}  // namespace
}  // namespace lucida::viewer
