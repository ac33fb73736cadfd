// However the child process ends, the parent gets a result or an Error.
#include "app/io/assimp/isolation.h"

#include <csignal>

#include <unistd.h>

#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

Bytes do_as_told(std::span<const u8> input) {
  const std::string_view order = as_text(input);
  if (order == "throw") throw Error("why");
  if (order == "crash") std::raise(SIGSEGV);
  if (order == "stop") std::raise(SIGSTOP);
  if (order == "allocate") return Bytes(1 << 30);
  while (order == "spin" && getppid() != 0) continue;
  return {input.begin(), input.end()};
}

/// This program is the child too.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): the parent would see a crash
[[maybe_unused]] const bool is_parent = [] {
  if (std::getenv("LUCIDA_ISOLATION_TEST") != nullptr) io::assimp::serve_isolated(do_as_told);
  return true;
}();

std::string outcome(std::string_view order, u64 wall_seconds = 600, Progress* progress = nullptr) {
  try {
    return std::string(as_text(io::assimp::run_isolated(
        {"env", "LUCIDA_ISOLATION_TEST=1", "/proc/" + std::to_string(getpid()) + "/exe"},
        {as_bytes(order.substr(0, 2)), as_bytes(order.substr(2))}, {64 << 20, 1, wall_seconds},
        io::Loading("a", {}, progress))));
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
}

TEST(Isolation, PassesResultsAndErrorsOn) {
  const std::string large = "ab" + std::string(1'000'000, 'x');
  EXPECT_EQ(outcome(large), large);
  EXPECT_EQ(outcome("throw"), "error: why");
}

TEST(Isolation, ACrashAnEndlessLoopOrAnEndlessWaitIsAnError) {
  EXPECT_TRUE(contains(outcome("crash"), "the file is damaged"));
  EXPECT_TRUE(contains(outcome("spin"), "did not end within 1 s"));
  EXPECT_TRUE(contains(outcome("stop", 2), "did not end within 2 s"));
}

TEST(Isolation, MemoryIsCapped) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's allocator aborts instead of throwing";
  EXPECT_TRUE(contains(outcome("allocate"), "64 MiB"));
}

TEST(Isolation, AHostThatIgnoresItsChildrenGetsTheSameAnswersAndGoesOnIgnoringThem) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(outcome("echo"), "echo");
  EXPECT_EQ(outcome("throw"), "error: why");
  EXPECT_TRUE(contains(outcome("crash"), "the file is damaged"));
  EXPECT_EQ(std::signal(SIGCHLD, before), SIG_IGN);
}

TEST(Isolation, CancellingEndsAChildThatWaits) {
  Progress progress;
  progress.cancel();
  EXPECT_EQ(outcome("stop", 600, &progress), "error: cancelled");
}

}  // namespace
}  // namespace lucida::test
