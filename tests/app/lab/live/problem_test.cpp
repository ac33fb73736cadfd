// The checks of a user's kernel. Loops on the CPU stand in for right and wrong kernels.
#include "app/lab/live/problem.h"

#include <cstring>
#include <numeric>

#include <gmock/gmock.h>

#include "app/lab/live/worker.h"
#include "kernels/core/format.h"
#include "kernels/lab/inputs.h"

namespace lucida::lab::live {
namespace {

using testing::HasSubstr;

/// Takes a launch's arguments as a kernel with these parameters would.
template <class... Parameters>
Launcher standing_in(std::function<void(const Launch&, Parameters...)> kernel) {
  return [kernel](const Launch& shape, void** arguments) {
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      kernel(shape, *static_cast<Parameters*>(arguments[kIndex])...);
    }(std::index_sequence_for<Parameters...>());
  };
}

/// The first complaint over the awkward sizes, of those that take no time.
template <class Kernel>
std::string complaint_about(const std::string& head, const Kernel& kernel, bool timed = false) {
  std::vector<Diagnostic> diagnostics;
  const Directives directives = read_directives(head + "\n__global__ void k() {}", diagnostics);
  EXPECT_TRUE(diagnostics.empty());
  ProblemSpec spec{.directives = &directives,
                   .launch = standing_in(std::function(kernel)),
                   .alpha = 2,
                   .beta = -3,
                   .timed = timed};
  for (const ProblemSize size : awkward_sizes(directives.task->kind)) {
    if (size.count() > 10'000) break;
    spec.size = size;
    const std::unique_ptr<Problem> problem = make_problem(spec);
    problem->spoil();
    problem->run();
    if (const Verdict verdict = problem->check(); !verdict.right)
      return size_text(directives.task->kind, size) + ", " + verdict.note;
  }
  return "";
}

std::string head_for(const char* task, const char* more = "") {
  return formatted("// @task {}\n// @block 32\n// @grid n / block\n{}", task, more);
}

TEST(Problem, VectorAddNamesTheFirstBadElementAndEachStrayWrite) {
  const auto over = [](int first, const std::function<std::size_t(std::size_t n, std::size_t threads)>& end) {
    return complaint_about(head_for("vector-add"),
                           [=](const Launch& shape, float* a, float* b, float* c, std::size_t n) {
                             for (std::int64_t i = first; std::cmp_less(i, end(n, 32 * shape.blocks())); ++i)
                               c[i] = a[i] + b[i];
                           });
  };
  EXPECT_EQ(over(0, [](auto n, auto) { return n; }), "");
  EXPECT_EQ(over(0, [](auto, auto threads) { return threads; }),
            "at n = 1, it wrote out of bounds, to c[1]: c has 1 element");
  EXPECT_THAT(over(-2, [](auto n, auto) { return n; }), HasSubstr("out of bounds, to c[-1]"));
  EXPECT_THAT(over(0, [](std::size_t n, auto) { return std::min<std::size_t>(n, 32); }),
              HasSubstr(formatted("at n = 33, c[32] is nan, expected {}",
                                  random_float(32, 1) + random_float(32, 2))));
  EXPECT_EQ(complaint_about(head_for("vector-add"),
                            [](const Launch&, float* a, float* b, float* c, std::size_t n) {
                              for (std::size_t i = 0; i < n; ++i) c[i] = b[i] += a[i];
                            }),
            "at n = 1, it changed b, which is an input");
}

TEST(Problem, TransposeCatchesACopyAndACopyOfTheGuardZone) {
  const auto with = [](bool turns, std::size_t extra) {
    return complaint_about(head_for("transpose"),
                           [=](const Launch&, float* in, float* out, std::size_t w, std::size_t h) {
                             for (std::size_t i = 0; i < w * h; ++i)
                               out[turns ? i % w * h + i / w : i] = in[i];
                             std::memcpy(out + w * h, in + w * h, extra * sizeof(float));
                           });
  };
  EXPECT_EQ(with(true, 0), "");
  EXPECT_THAT(with(false, 0), HasSubstr("at width = 2 and height = 3, out[1] is"));
  EXPECT_THAT(with(true, 1), HasSubstr("out of bounds, to out[1]"));
}

TEST(Problem, UnrollAndFillTakeTheFactors) {
  const auto axpby = [](const Launch&, float* x, float* y, float* out, std::size_t n, float alpha,
                        float beta) {
    for (std::size_t i = 0; i < n; ++i) out[i] = std::fma(alpha, x[i], beta * y[i]);
  };
  EXPECT_EQ(complaint_about(head_for("unroll"), axpby), "");
  EXPECT_THAT(complaint_about(head_for("fill"), axpby), HasSubstr("expected 2;"));
}

TEST(Problem, AReductionCanBeFinishedInEachWay) {
  const auto blockwise = [](std::size_t overrun) {
    return [=](const Launch& shape, float* in, std::size_t n, float* partial) {
      std::fill_n(partial, shape.blocks(), 0.0F);
      for (std::size_t i = 0; i < n + overrun; ++i) partial[i / 32 % shape.blocks()] += in[i];
    };
  };
  EXPECT_EQ(complaint_about(head_for("reduction"), blockwise(0)), "");
  EXPECT_EQ(complaint_about(head_for("reduction", "// @finish passes"), blockwise(0)), "");
  EXPECT_THAT(complaint_about(head_for("reduction"), blockwise(1)), HasSubstr("from a read out of bounds"));
  EXPECT_THROW(
      complaint_about("// @task reduction\n// @block 32\n// @grid 8\n// @finish passes", blockwise(0)),
      KernelFailure);
  EXPECT_THAT(complaint_about(head_for("reduction", "// @finish atomic"), blockwise(0)),
              HasSubstr("at n = 33, it wrote out of bounds, to total[1]"));
  EXPECT_THAT(complaint_about(
                  head_for("reduction", "// @finish atomic"),
                  [](const Launch&, float* in, std::size_t, float* total) { *total = std::trunc(in[0]); }),
              HasSubstr("at n = 1, the sum is "));
  const auto all_but = [](std::size_t lost) {
    return [=](const Launch&, float* in, std::size_t n, float* total) {
      for (std::size_t i = 0; i < n; ++i) *total += i == lost ? 0 : in[i];
    };
  };
  EXPECT_EQ(complaint_about(head_for("reduction", "// @finish atomic"), all_but(SIZE_MAX)), "");
  EXPECT_THAT(complaint_about(head_for("reduction", "// @finish atomic"), all_but(4098)),
              HasSubstr("at n = 4,099, the sum is"));
  EXPECT_EQ(
      complaint_about(head_for("reduction", "// @finish kernel"),
                      [](const Launch&, float* in, std::size_t n, float*, unsigned* done, float* total) {
                        *total = std::accumulate(in, in + n, static_cast<float>(*done));
                      }),
      "");
}

template <class A, class B, class Partial>
auto dot_from(std::size_t first) {
  return [=](const Launch& shape, A* a, B* b, std::size_t n, Partial* partial) {
    std::fill_n(partial, shape.blocks(), Partial{});
    for (std::size_t i = first; i < n; ++i)
      partial[i / 32] += static_cast<Partial>(a[i]) * static_cast<Partial>(b[i]);
  };
}

TEST(Problem, ADotProductMayLoseNoTermEvenThatOfZero) {
  for (const bool timed : {false, true}) {
    EXPECT_EQ(complaint_about(head_for("dot"), dot_from<float, float, float>(0), timed), "");
    EXPECT_EQ(complaint_about(head_for("dot", "// @sum double"), dot_from<float, float, double>(0), timed),
              "");
    EXPECT_EQ(complaint_about(head_for("dot", "// @sum uint128"), dot_from<u32, u64, __uint128_t>(0), timed),
              "");
  }
  EXPECT_THAT(complaint_about(head_for("dot"), dot_from<float, float, float>(1)),
              HasSubstr("at n = 1, the sum is 0, expected"));
  EXPECT_EQ(complaint_about(head_for("dot", "// @sum uint128"), dot_from<u32, u64, __uint128_t>(2)),
            "at n = 2, the sum is 0, expected 1");
}

}  // namespace
}  // namespace lucida::lab::live
