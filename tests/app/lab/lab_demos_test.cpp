// Every lab demo as the viewer and the command line use it.
#include "app/lab/demos/lab_demos.h"

#include <algorithm>
#include <set>

#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/table.h"
#include "app/lab/registry.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/buffer.h"
#include "kernels/exec/properties.h"
#include "kernels/lab/inputs.h"
#include "tests/support/devices.h"

namespace lucida::lab {
namespace {

using Status = render::VariantResult::Status;
using Rows = std::vector<render::VariantResult>;
using Overrides = std::vector<std::pair<std::string, std::int64_t>>;

LUCIDA_DEVICE_SUITE(LabDemos);

DemoInput input_for(const DemoInfo& demo, const Overrides& settings, ivec2 size = {67, 45}) {
  DemoInput input{.size = size};
  input.params.set(&BenchSettings::runs, 1);
  for (const auto& [name, value] : settings)
    assign(input.params, formatted("{}.{}={}", demo.name, name, value));
  return input;
}

Rows bench(const Device& device, const DemoInfo& demo, const DemoInput& input) {
  Rows rows;
  demo.bench(device, input, [&rows](const render::VariantResult& row) {
    rows.push_back(row);
    return true;
  });
  return rows;
}

/// No row is wrong, no name repeats, and a GPU skips none of its own.
Rows expect_right(const Device& device, const DemoInfo& demo, const Overrides& settings) {
  std::string trace = demo.name;
  for (const auto& [name, value] : settings) trace += formatted(" {}={}", name, value);
  SCOPED_TRACE(trace);
  const Rows rows = bench(device, demo, input_for(demo, settings));
  std::set<std::string> names;
  for (const render::VariantResult& row : rows) {
    EXPECT_TRUE(names.insert(row.variant).second) << row.variant;
    EXPECT_NE(row.status, Status::kWrong) << row.variant << ": " << row.note;
    EXPECT_EQ(row.median_ms.has_value(), row.status != Status::kSkipped) << row.variant;
    if (row.status == Status::kSkipped) {
      EXPECT_EQ(row.device, "cpu") << row.variant << ": " << row.note;
    }
  }
  EXPECT_TRUE(std::ranges::count(rows, Status::kOk, &render::VariantResult::status) > 0);
  return rows;
}

/// Each demo of arrays, with settings that make all of them about n long.
std::vector<std::pair<DemoInfo, Overrides>> at_length(std::int64_t n) {
  return {{vector_add_demo(), {{"length", n}}},
          {reduction_demo(), {{"length", n}}},
          {dot_demo(), {{"length", n}}},
          {unroll_demo(), {{"length", n}}},
          {warp_demo(), {{"length", n}, {"paths", 7}, {"rounds", 5}, {"repeats", 2}}},
          {memory_demo(), {{"length", n}, {"width", n / 129}, {"height", 129}, {"readers", n}}}};
}

TEST_P(LabDemos, AreRightAtAwkwardLengths) {
  for (const std::int64_t n : {0, 1, 513, 33 * 1024, 100'003}) {
    for (const auto& [demo, settings] : at_length(n)) expect_right(device, demo, settings);
  }
}

class Beyond2To31Elements : public testing::TestWithParam<std::string> {};

TEST_P(Beyond2To31Elements, AllVariantsAreRight) {
  LUCIDA_SKIP_WITHOUT_GPU();
  const Device device = Device::cuda(0);
  if (free_memory(device) < std::size_t{26} << 30) GTEST_SKIP() << "needs 26 GiB of GPU memory";
  auto demos = at_length((std::int64_t{1} << 31) + 1027);
  demos.emplace_back(recursion_demo(), Overrides{{"levels", 32}});
  const auto found =
      std::ranges::find_if(demos, [](const auto& demo) { return demo.first.name.starts_with(GetParam()); });
  ASSERT_NE(found, demos.end());
  expect_right(device, found->first, found->second);
}

INSTANTIATE_TEST_SUITE_P(Of, Beyond2To31Elements,
                         testing::Values("vector", "reduction", "dot", "unroll", "warp", "memory",
                                         "recursion"),
                         [](const auto& instance) { return instance.param; });

TEST_P(LabDemos, AreRightWithOtherShapesAndCounts) {
  expect_right(device, vector_add_demo(), {{"length", 5001}, {"block", 1000}, {"blocks", 3}});
  expect_right(device, reduction_demo(), {{"length", 70'001}, {"block", 32}, {"blocks", 5000}});
  expect_right(device, dot_demo(), {{"length", 200'001}, {"block", 1024}, {"blocks", 1}});
  expect_right(
      device, memory_demo(),
      {{"length", 50}, {"offset", 64}, {"stride", 7}, {"width", 70}, {"height", 129}, {"readers", 33}});
  for (const int count : {0, 20, 1024}) expect_right(device, spheres_demo(), {{"count", count}});
  expect_right(device, bitmap_demo(), {{"period", 37}});
  for (int paths = 1; paths <= 8; ++paths)
    expect_right(device, warp_demo(), {{"length", 1001}, {"paths", paths}});
}

TEST_P(LabDemos, GiveTheKnownAnswers) {
  for (const render::VariantResult& row : expect_right(device, recursion_demo(), {})) {
    if (row.status == Status::kSkipped) continue;
    EXPECT_EQ(std::get<u64>(row.value), 0x96AA2994U) << row.variant;
  }
  const Rows dots = expect_right(device, dot_demo(), {});
  const auto exact = std::ranges::find(dots, device.is_cuda() ? "integers" : "cpu integers",
                                       &render::VariantResult::variant);
  ASSERT_NE(exact, dots.end());
  EXPECT_EQ(std::get<u64>(exact->value), u64{33792} * 33792 * 33791 * 33791 / 4);
}

TEST_P(LabDemos, EveryLightPresetAgreesWithTheReference) {
  const DemoInfo demo = light2d_demo();
  DemoInput input = input_for(demo, {{"bench_size", 24}, {"bench_samples", 48}});
  for (const std::string& preset : Param(&Light2dSettings::preset)->choices) {
    input.params.set(&Light2dSettings::preset, preset);
    for (const render::VariantResult& row : bench(device, demo, input)) {
      EXPECT_EQ(row.status, Status::kOk) << preset << " " << row.variant << ": " << row.note;
      EXPECT_GT(std::get<double>(row.value), 0.01) << preset;
    }
  }
}

TEST_P(LabDemos, ASizeThatDoesNotFitGetsAMessage) {
  const std::int64_t huge = std::int64_t{1} << 40;
  for (const DemoInfo& demo :
       {vector_add_demo(), reduction_demo(), memory_demo(), warp_demo(), unroll_demo()}) {
    try {
      bench(device, demo, input_for(demo, {{"length", huge}}));
      ADD_FAILURE() << demo.name;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find("do not fit"), std::string::npos) << error.what();
    }
  }
  const DemoInfo memory = memory_demo();
  EXPECT_THROW(bench(device, memory, input_for(memory, {{"width", huge >> 8}, {"height", huge >> 8}})),
               Error);
  for (const DemoInfo& demo : {bitmap_demo(), spheres_demo(), light2d_demo()}) {
    EXPECT_THROW(demo.create(device)->configure({}, ivec2(1 << 20)), Error) << demo.name;
  }
}

TEST_P(LabDemos, PicturesFillAnySizeAndStopAtTheSampleLimit) {
  for (const DemoInfo& info : {bitmap_demo(), spheres_demo(), light2d_demo()}) {
    const std::unique_ptr<Demo> demo = info.create(device);
    for (const ivec2 size : {ivec2(1), ivec2(33, 70), ivec2(17, 5)}) {
      demo->configure({}, size);
      EXPECT_EQ(demo->stats().samples, 0);
      demo->advance(0, 5);
      EXPECT_EQ(demo->stats().samples, 1);
      demo->advance(1e6, 5);
      EXPECT_EQ(demo->stats().samples, demo->refines() ? 5 : 1);
      const std::vector<vec4> pixels = download(device, demo->picture().pixels);
      ASSERT_EQ(std::ssize(pixels), size.x * size.y);
      for (const vec4& pixel : pixels) ASSERT_TRUE(is_finite(vec3(pixel)) && pixel.w == 1) << info.name;
    }
  }
}

TEST(LabTable, CudaVariantsAreSkippedOnTheCpuAndASinkCanStopTheRun) {
  const DemoInfo demo = reduction_demo();
  const DemoInput input = input_for(demo, {{"length", 100}});
  const Rows rows = bench(Device(), demo, input);
  EXPECT_EQ(std::ranges::count(rows, Status::kSkipped, &render::VariantResult::status), 8);
  int seen = 0;
  demo.bench(Device(), input, [&seen](const render::VariantResult&) { return ++seen < 2; });
  EXPECT_EQ(seen, 2);
}

TEST_P(LabDemos, AVariantThatMissesAnElementOrDoesNothingIsWrong) {
  Rows rows;
  Table table(device, Params(), [&rows](const render::VariantResult& row) {
    rows.push_back(row);
    return true;
  });
  const Buffer<float> out(device, 5000);
  const Trial trial{
      .spoil = [&] { poison(device, out.view()); },
      .check = [&] { return compare(device, out.view(), [](u64 i) { return random_float(i, 1); }); }};
  for (const std::size_t written : {5000, 4999, 0}) {
    const auto run = [&] {
      fill_random(device, View<float>{out.data(), written}, 1);
      return Launched{};
    };
    table.measure(device, "fill", RunsOn::kEither, "", run, trial);
    EXPECT_EQ(rows.back().status, written == 5000 ? Status::kOk : Status::kWrong);
    EXPECT_EQ(std::get<u64>(rows.back().value), written);
  }
}

}  // namespace
}  // namespace lucida::lab
