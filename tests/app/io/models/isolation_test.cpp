// However the child process ends, the parent gets a result or an Error.
#include "app/io/assimp/isolation.h"

#include <array>
#include <csignal>
#include <future>
#include <mutex>

#include <unistd.h>

#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

std::string outcome(const std::function<Bytes()>& work, Progress* progress = nullptr) {
  try {
    return std::string(
        as_text(io::assimp::run_isolated(work, {64 << 20, 1}, io::Loading("a", {}, progress))));
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
}

TEST(Isolation, PassesResultsAndErrorsOn) {
  EXPECT_EQ(outcome([] { return Bytes(1'000'000, 'x'); }), std::string(1'000'000, 'x'));
  EXPECT_EQ(outcome([]() -> Bytes { throw Error("why"); }), "error: why");
}

TEST(Isolation, ACrashOrAnEndlessLoopIsAnError) {
  EXPECT_TRUE(contains(outcome([] { return Bytes(std::raise(SIGSEGV) + 1); }), "the file is damaged"));
  const auto spin = [] {
    while (getppid() != 0) continue;
    return Bytes();
  };
  EXPECT_TRUE(contains(outcome(spin), "did not end within 1 s"));
}

TEST(Isolation, MemoryIsCapped) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's allocator aborts instead of throwing";
  EXPECT_TRUE(contains(outcome([] { return Bytes(1 << 30); }), "64 MiB"));
}

TEST(Isolation, ALockThatWasHeldAtTheForkCostsOnlyASecondTry) {
  std::array<int, 2> started{};
  ASSERT_EQ(pipe(started.data()), 0);
  std::mutex mutex;
  std::unique_lock held(mutex);
  std::future<std::string> result = std::async(std::launch::async, [&] {
    return outcome([&] {
      const ssize_t told = ::write(started[1], "x", 1);
      const std::scoped_lock lock(mutex);
      return Bytes(told, 'y');
    });
  });
  char byte = 0;
  EXPECT_EQ(::read(started[0], &byte, 1), 1);
  held.unlock();
  EXPECT_EQ(result.get(), "y");
  EXPECT_EQ(::read(started[0], &byte, 1), 1);
  for (const int end : started) ::close(end);
}

TEST(Isolation, CancellingEndsAChildThatWaits) {
  Progress progress;
  progress.cancel();
  EXPECT_EQ(outcome([] { return Bytes(pause() + 2); }, &progress), "error: cancelled");
}

}  // namespace
}  // namespace lucida::test
