// What a kernel's file says of itself, as people type it.
#include "app/lab/live/directives.h"

#include <gmock/gmock.h>

#include "app/lab/live/expression.h"
#include "app/lab/live/launch_shape.h"
#include "app/lab/live/occupancy.h"
#include "app/lab/live/picture_kernel.h"
#include "kernels/core/format.h"
#include "tests/support/random.h"

namespace lucida::lab::live {
namespace {

using testing::HasSubstr;

constexpr const char* kSumKernel = "__global__ void sum(const float* in, size_t n, float* partial) {}\n";

Directives read_clean(const std::string& text) {
  std::vector<Diagnostic> diagnostics;
  Directives directives = read_directives(text, diagnostics);
  for (const Diagnostic& diagnostic : diagnostics)
    ADD_FAILURE() << diagnostic.line << ": " << diagnostic.message;
  return directives;
}

/// "LINE: MESSAGE".
std::string first_complaint(const std::string& text) {
  std::vector<Diagnostic> diagnostics;
  read_directives(text, diagnostics);
  return diagnostics.empty() ? "" : formatted("{}: {}", diagnostics[0].line, diagnostics[0].message);
}

std::string reduction_with(const std::string& block, const std::string& grid, const std::string& more = "") {
  return formatted("// @task reduction\n// @block {}\n// @grid {}\n{}{}", block, grid, more, kSumKernel);
}

double value_of(const std::string& text) {
  return evaluate(text, [](std::string_view) { return 7.0; }).front();
}

TEST(Expression, FollowsTheRulesOfArithmetic) {
  EXPECT_EQ(value_of("2 + 3 * 4 - 6 / 4"), 12.5);
  EXPECT_EQ(value_of("20 - 5 - 3"), 12);
  EXPECT_EQ(value_of("64 / 4 / 2"), 8);
  EXPECT_EQ(value_of("1 << 2 + 1"), 8);
  EXPECT_EQ(value_of("-(n - 10) * 2u"), 6);
  EXPECT_EQ(value_of("min(n, 3, 9) + max(1,2) + ceil(n / 2) + floor(0.5f)"), 9);
  EXPECT_EQ(value_of("(n + 3) / 4 + (n - 1) / (2 + 2) + (2 * n) / 4 + .25f"), 2 + 1 + 3.75);
  EXPECT_EQ(value_of("n * sizeof(float)"), 28);
  for (const char* bad : {"", "2 +", "(2", "2 2", "sqrt(4)", "n %2", ".", "sizeof(Thing)"})
    EXPECT_THROW(value_of(bad), Error) << bad;
  EXPECT_THROW(value_of(std::string(100'000, '(')), Error);
}

TEST(Directives, MeanTheSameHoweverTheyAreTyped) {
  for (const std::string head :
       {"// @task reduction\n// @block 128\n// @grid n / (2 * block)\n// @finish passes\n",
        "\xef\xbb\xbf//@Task: Reduction \r\n\r\n//\t@BLOCK = 128\r\n  // @grid n/(2*block)  // "
        "two each\r\n// @finish PASSES\r\n",
        "/* // @task dot\n__global__ void old() */ const char* s = \"// @block 1\";\n"
        "#define HALF 64\nconstexpr unsigned kBlock = 2 * HALF;\n"
        "// @task reduction\n// @block kBlock\n// @grid n / 2 / kBlock\n// @finish passes\n"}) {
    const Directives directives = read_clean(head + kSumKernel);
    EXPECT_EQ(directives.task->kind, TaskKind::kReduction);
    EXPECT_EQ(directives.finish, Finish::kPasses);
    EXPECT_EQ(directives.kernel.text, "sum");
    const Launch launch = launch_for(directives, {1025});
    EXPECT_EQ(launch.grid, glm::uvec2(5, 1));
    EXPECT_EQ(launch.block, glm::uvec2(128, 1));
  }
}

TEST(Directives, FindTheKernelBehindItsAttributes) {
  const Directives directives = read_clean(
      "// @task vector_add\n// @block 32\n// @grid 1\nextern \"C\" __global__ void "
      "__launch_bounds__(32)\nadd(int) {}");
  EXPECT_EQ(directives.kernel.text, "add");
  EXPECT_EQ(directives.kernel.line, 5);
}

TEST(Directives, AMistakeIsNamedAtItsLine) {
  EXPECT_THAT(first_complaint(kSumKernel), HasSubstr("1: no task is named"));
  EXPECT_THAT(first_complaint("\n// @task sort\n"),
              HasSubstr("2: @task: unknown task \"sort\": use one of vector-add"));
  EXPECT_THAT(first_complaint(std::string("// @task dot\n") + kSumKernel),
              HasSubstr("the launch shape is missing"));
  EXPECT_THAT(first_complaint(reduction_with("2048", "1")),
              HasSubstr("2: @block: a block has from 1 to 1024"));
  EXPECT_THAT(first_complaint(reduction_with("32", "N / block")),
              HasSubstr("3: @grid: \"N\" is not a constant"));
  EXPECT_THAT(first_complaint(reduction_with("32", "n / 0")), HasSubstr("3: @grid: it divides by zero"));
  EXPECT_THAT(first_complaint(reduction_with("A", "1", "#define A B\n#define B A\n")),
              HasSubstr("defined by itself"));
  EXPECT_THAT(first_complaint(reduction_with("32", "1", "// @block 64\n")),
              HasSubstr("4: @block: line 2 has given"));
  EXPECT_THAT(first_complaint(reduction_with("32", "1", "// @sum double\n")),
              HasSubstr("4: @sum does not apply"));
  EXPECT_THAT(first_complaint(reduction_with("32", "1", "// @finnish host\n")),
              HasSubstr("4: @finnish is ignored"));
  EXPECT_THAT(first_complaint(reduction_with("32", "1", "__global__ void other() {}\n")),
              HasSubstr("several kernels"));
  EXPECT_THAT(first_complaint(std::string("/\0/\0", 4)), HasSubstr("save it as UTF-8"));
}

TEST(Directives, NoDamageToAFileThrows) {
  const std::string whole =
      reduction_with("kBlock, 2", "min(n / block, resident)", "constexpr int kBlock = 1 << 5;\n") +
      "const unsigned int steps = 3; // @slider 1..9\n/* c */ char c = '\\''; // @kernel sum<2>";
  test::Random random(16);
  const auto place = [&random](const std::string& text) {
    return static_cast<std::size_t>(random.unit() * text.size());
  };
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = whole;
    if (trial % 2 == 0) text.replace(text.find("reduction"), 9, "picture");
    for (int cut = 0; cut < 3; ++cut)
      text.replace(place(text), trial % 5, whole.substr(place(whole), trial % 3));
    if (trial % 7 == 0) text.resize(place(text));
    std::vector<Diagnostic> diagnostics;
    const Directives directives = read_directives(text, diagnostics);
    if (!has_errors(diagnostics)) {
      EXPECT_GE(launch_for(directives, {}).blocks(), 1) << text;
    }
  }
}

TEST(LaunchShape, TheGridIsRoundedUpAndCoversEveryElement) {
  const Directives directives = read_clean(reduction_with("96", "n / block"));
  const Directives as_in_c = read_clean(reduction_with("96", "(n + block - 1) / block"));
  test::Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const auto n = 96 * static_cast<std::size_t>(std::exp2(random.between(0, 30))) + trial % 3 - 1;
    EXPECT_EQ(launch_for(directives, {n}).blocks(), (n + 95) / 96) << n;
    EXPECT_EQ(launch_for(as_in_c, {n}).blocks(), (n + 95) / 96) << n;
  }
  EXPECT_THROW(launch_for(directives, {std::size_t{1} << 40}), Error);
  EXPECT_EQ(launch_for(read_clean(reduction_with("512", "resident")), {}, {30, 1536}).blocks(), 90);
}

TEST(LaunchShape, ASweepChangesTheConstantThatTheBlockNames) {
  const auto resized = [](const std::string& text, unsigned threads) {
    return with_block_size(text, read_clean(text), threads);
  };
  EXPECT_EQ(resized(reduction_with("256", "1"), 64), reduction_with("64", "1"));
  EXPECT_EQ(resized(reduction_with("min(256, 512)", "1"), 64), reduction_with("64", "1"));
  EXPECT_EQ(resized(reduction_with("32, kRows", "1", "const int kRows = 2 * 4;  // rows\n"), 1024),
            reduction_with("32, kRows", "1", "const int kRows = 32;  // rows\n"));
  EXPECT_EQ(resized(reduction_with("64, 4", "1"), 32), "");
  EXPECT_EQ(resized(reduction_with("T, T", "1", "#define T 16\n"), 64),
            reduction_with("T, T", "1", "#define T 8\n"));
  EXPECT_EQ(resized(reduction_with("T, T", "1", "#define T 16\n"), 128), "");
}

TEST(Sliders, AreTheConstantsThatAreMarked) {
  const Directives directives = read_clean(
      "// @task picture\nconstexpr float zoom = 1.5f; // @slider 0.5 20\n"
      "static const unsigned int steps = 30;  // @slider 1..9\n__constant__ float tilt = -1e-1F; // @slider "
      "-1 to 1\n"
      "const bool fog = true; // @slider\nconst float other = 2;\n__device__ float3 pixel(Pixel& p) { "
      "p.previous(); }");
  ASSERT_EQ(directives.sliders.size(), 4);
  const auto fields = [&](int i) {
    const Slider& s = directives.sliders[i];
    return std::tuple(s.name, s.type, s.value, s.min, s.max, s.qualifiers.text);
  };
  EXPECT_EQ(fields(0), std::tuple("zoom", Slider::Type::kFloat, 1.5, 0.5, 20, "constexpr"));
  EXPECT_EQ(fields(1), std::tuple("steps", Slider::Type::kInt, 30, 1, 30, "static const"));
  EXPECT_EQ(fields(2), std::tuple("tilt", Slider::Type::kFloat, -0.1, -1, 1, "__constant__"));
  EXPECT_EQ(fields(3), std::tuple("fog", Slider::Type::kBool, 1, 0, 1, "const"));
  EXPECT_TRUE(directives.uses_previous);
  EXPECT_FALSE(directives.uses_scene);

  const auto given = parse_sliders(" zoom = 99 , steps=2.6,fog=Off,");
  EXPECT_EQ(parse_sliders(sliders_text(given)), given);
  for (const auto& [i, expected] : {std::pair(0, 20.0), {1, 3.0}, {2, -0.1}, {3, 0.0}})
    EXPECT_EQ(slider_value(directives.sliders[i], given), expected);
  EXPECT_THROW(parse_sliders("zoom"), UsageError);
  EXPECT_THAT(first_complaint("// @task picture\nvoid f() {\nconst float a = 1; // @slider 0 2\n}"),
              HasSubstr("3: @slider: it belongs after a constant outside any function"));
  EXPECT_THAT(first_complaint("// @task picture\nconst float a = 1; // @slider\n"),
              HasSubstr("its least and its greatest"));
}

// An H100's multiprocessor has 2,048 threads, 32 block slots, 65,536 registers in lots of 256 a warp, and 228
// KB of shared memory, of which each block costs 1 KB more than it uses.
TEST(Occupancy, NamesTheResourceThatRunsOutFirst) {
  const auto of = [](int registers, int shared_bytes, unsigned threads) {
    const Occupancy found = occupancy_on({}, {.registers = registers, .shared_bytes = shared_bytes}, threads);
    return std::tuple(found.blocks, found.share, found.limited_by());
  };
  EXPECT_EQ(of(32, 4096, 256), std::tuple(8, 1.0, ""));
  EXPECT_EQ(of(33, 0, 256), std::tuple(6, 0.75, "registers"));
  EXPECT_EQ(of(16, 48 << 10, 128), std::tuple(4, 0.25, "shared memory"));
  EXPECT_EQ(of(16, 0, 32), std::tuple(32, 0.5, "block slots"));
  EXPECT_EQ(of(16, 0, 768), std::tuple(2, 0.75, "threads"));
  EXPECT_EQ(of(128, 0, 1024), std::tuple(0, 0.0, "registers"));
}

}  // namespace
}  // namespace lucida::lab::live
