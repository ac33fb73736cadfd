// The listings and copies that are cut from the lab's source, against the files themselves.
#include <filesystem>
#include <fstream>
#include <random>

#include <gmock/gmock.h>

#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/table.h"
#include "app/lab/registry.h"
#include "app/lab/source/copies.h"
#include "app/lab/source/declarations.h"
#include "app/lab/source/listing.h"
#include "kernels/core/error.h"

namespace lucida::lab {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Every row that the demo has, on the smallest of problems.
std::vector<render::VariantResult> all_rows(const DemoInfo& demo) {
  DemoInput input{.size = {4, 4}};
  for (const char* assignment : {"bench.runs=1", "bitmap.barrier=false", "memory.width=1", "memory.readers=1",
                                 "recursion.levels=2", "light2d.bench_size=1", "light2d.bench_samples=1"})
    assign(input.params, assignment);
  if (demo.params[0]->key.ends_with(".length")) assign(input.params, demo.params[0]->key + "=1");
  std::vector<render::VariantResult> rows;
  demo.bench(Device(), input, [&rows](const render::VariantResult& row) {
    rows.push_back(row);
    return true;
  });
  return rows;
}

std::vector<std::string> lines_on_disk(const std::string& file) {
  std::ifstream stream(std::filesystem::path(LUCIDA_FIXTURES) / "../../../.." / file);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> marked_lines(std::string_view demo, std::string_view row) {
  const Listing listing = variant_listing(demo, row).value();
  std::vector<std::string> lines;
  for (const Listing::Line& line : listing.lines) {
    if (line.changed) lines.push_back(line.text);
  }
  return lines;
}

TEST(LabSource, EveryRowListsLinesOfTheFilesThatItNames) {
  for (const DemoInfo& demo : demos()) {
    if (!demo.bench) continue;
    for (const render::VariantResult& row : all_rows(demo)) {
      SCOPED_TRACE(demo.name + ", " + row.variant);
      const std::optional<Listing> listing = variant_listing(demo.name, row.variant);
      ASSERT_TRUE(listing);
      EXPECT_LT(listing->lines.size(), 150U);
      std::vector<std::string> file;
      std::string text;
      for (const Listing::Line& line : listing->lines) {
        if (line.number == 0 && !line.text.empty()) file = lines_on_disk(line.text.substr(3));
        if (line.number == 0) continue;
        ASSERT_EQ(line.text, file.at(line.number - 1));
        text += line.text;
      }
      EXPECT_EQ(std::ranges::count(text, '{'), std::ranges::count(text, '}'));
      const bool library_call = row.variant == "cub" || row.variant.find("load p") != std::string::npos;
      EXPECT_TRUE(row.note != kNeedsGpu || library_call || text.find("__global__") != std::string::npos);
    }
  }
  EXPECT_FALSE(variant_listing("reduction", "mine"));
  EXPECT_FALSE(variant_listing(kPathTracer, "camera"));
}

TEST(LabSource, MarksOnlyWhatDiffersFromTheVariantBefore) {
  EXPECT_THAT(marked_lines("memory", "transpose 32x33"), ElementsAre(HasSubstr("transpose_tiled<1>")));
  EXPECT_THAT(marked_lines("memory", "strided"), ElementsAre(HasSubstr("MemorySettings::stride")));
  EXPECT_THAT(marked_lines("reduction", "warp shuffles"), Contains(HasSubstr("__shfl_down_sync")));
  EXPECT_THAT(marked_lines("reduction", "warp shuffles"), Not(Contains(HasSubstr("sum += in[i]"))));
  EXPECT_THAT(marked_lines("reduction", "neighbouring pairs"), testing::IsEmpty());
  EXPECT_EQ(variant_listing("dot", "compensated")->compared_with, "vector loads");
  EXPECT_EQ(variant_listing("memory", "scattered shared")->compared_with, "scattered texture");
}

TEST(LabSource, MarksExactlyTheLinesThatWereInserted) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::string_view> before;
    std::vector<std::string_view> after;
    std::vector<bool> inserted;
    for (unsigned left = random() % 20; left > 0; --left) {
      const unsigned fate = random() % 4;
      const std::string_view line = fate == 0   ? "old"
                                    : fate == 1 ? "new"
                                                : std::string_view("abc").substr(random() % 3);
      if (line != "new") before.push_back(line);
      if (line == "old") continue;
      after.push_back(line);
      inserted.push_back(line == "new");
    }
    ASSERT_EQ(changed_lines(before, after), inserted) << trial;
  }
}

TEST(LabSource, IsCutAtDeclarationsWhateverTheirCommentsAndStringsHold) {
  const std::vector<Declaration> found = declarations_of("a.cu", R"(#include "b.h"
namespace n {
int prototype(int);
/// A brace: }
template <class T, void (*kF)(View<T>)>
__global__ void __launch_bounds__(32) kernel(T t) {
  print("}", '}', 1'000);
}
struct alignas(16) Ball {
};
int Ball::size() { return 1; }
}  // namespace n
)");
  ASSERT_EQ(found.size(), 3U);
  EXPECT_EQ(found[0].name, "kernel");
  EXPECT_EQ(found[0].line, 4);
  EXPECT_EQ(found[0].lines().size(), 5U);
  EXPECT_EQ(found[1].name, "Ball");
  EXPECT_EQ(found[2].owner, "Ball");
}

TEST(LabCopies, EachGpuRowOfATaskHasOneThatNeedsNothingOfOurs) {
  for (const char* name : {"vector-add", "reduction", "dot", "memory", "unroll"}) {
    for (const render::VariantResult& row : all_rows(*find_demo(name))) {
      SCOPED_TRACE(row.variant);
      const std::optional<std::string> task = task_of(name, row.variant);
      const bool other_problem = row.problem.starts_with("Copies") || row.problem.starts_with("Reads");
      ASSERT_EQ(task.has_value(), row.note == kNeedsGpu && row.variant != "cub" && !other_problem);
      if (!task) continue;
      EXPECT_THAT(copyable_variants(*task), Contains(row.variant));
      const std::string copy = variant_copy(*task, row.variant, {});
      EXPECT_THAT(copy,
                  testing::ContainsRegex("// @task " + *task + "\n// @kernel .*\n// @block .*\n// @grid "));
      EXPECT_THAT(copy, Not(testing::ContainsRegex("#include|std::|lucida|LUCIDA|Device|View|u32|u64")));
    }
  }
}

TEST(LabCopies, StateTheLaunchThatTheParametersGive) {
  Params params;
  EXPECT_THAT(variant_copy("reduction", "one pass", params),
              HasSubstr("@block 256\n// @grid min(n / block, resident)\n// @finish kernel\n"));
  params.set(&ReductionSettings::block, 64);
  params.set(&ReductionSettings::blocks, 7);
  EXPECT_THAT(variant_copy("reduction", "host finish", params), HasSubstr("@block 64\n// @grid 7\n"));
  EXPECT_THAT(variant_copy("reduction", "two a thread", params),
              HasSubstr("@grid n / (2 * block)\n// @finish passes\n"));
  EXPECT_THAT(variant_copy("dot", "double", params), HasSubstr("@kernel dot_by_fours<double>\n"));
  EXPECT_THAT(
      [&] { variant_copy("reduction", "cub", params); },
      testing::ThrowsMessage<UsageError>(HasSubstr(R"("neighbouring pairs", "sequential addressing")")));
  EXPECT_THROW(variant_copy("sort", "cub", params), UsageError);
}

TEST(LabRecordings, EverySkippedRowHasOneThatSaysWhetherItsSettingsAreThese) {
  for (const DemoInfo& demo : demos()) {
    if (!demo.bench) continue;
    for (const render::VariantResult& row : all_rows(demo)) {
      SCOPED_TRACE(demo.name + ", " + row.variant);
      ASSERT_EQ(row.recorded != nullptr, row.note == kNeedsGpu && row.variant != "no barrier");
      if (!row.recorded) continue;
      EXPECT_EQ(row.status, render::VariantResult::Status::kSkipped);
      EXPECT_FALSE(row.median_ms || row.gb_per_s || row.recorded->same_settings);
      EXPECT_GT(row.recorded->row.median_ms, 0);
      EXPECT_THAT(row.recorded->caption(),
                  testing::ContainsRegex("H100.*" + demo.params[0]->key + "=.*not the present"));
    }
  }
}

TEST(LabVerdict, NamesTheFirstBadElement) {
  std::vector<float> values(100'000, 0.75F);
  const auto note = [&values] {
    return compare(
               Device(), View<float>{values.data(), values.size()}, [](u64) { return 0.75F; }, 0, "c")
        .note;
  };
  EXPECT_EQ(note(), "");
  values.back() = 1.5F;
  EXPECT_EQ(note(), "c[99999] is 1.5, expected 0.75; 1 of 100000 values is wrong");
  values[33] = values[34] = values[5000] = -NAN;
  EXPECT_EQ(note(), "c[33] is nan, expected 0.75; 4 of 100000 values are wrong");
}

}  // namespace
}  // namespace lucida::lab
