#include "kernels/exec/parallel.h"

#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include "kernels/core/progress.h"

namespace lucida {
namespace {

// Cancelling throws from inside nested loops, and the code after an inner one trusts its results.
TEST(Parallel, AnExceptionNeverCutsAnotherBranchesInnerLoopShort) {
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
