#include "app/viewer/session/background.h"

#include <gtest/gtest.h>

#include "tests/support/eventually.h"

namespace lucida::viewer {
namespace {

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

}  // namespace
}  // namespace lucida::viewer
