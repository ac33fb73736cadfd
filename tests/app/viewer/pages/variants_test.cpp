// The order and scales of a demo's rows, and the view that shows them.
#include "app/viewer/pages/variant_charts.h"
#include "app/viewer/pages/variants_view.h"
#include "tests/app/viewer/widgets/imgui_fixture.h"

namespace lucida::viewer {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A row that moves a megabyte, on a device whose copy moves 1,000 GB/s.
render::VariantResult timed_row(const char* name, const char* problem, double ms) {
  return {.variant = name,
          .device = "cuda:0",
          .status = render::VariantResult::Status::kOk,
          .median_ms = ms,
          .gb_per_s = 1 / ms,
          .share_of_limit = 0.001 / ms,
          .registers = 16,
          .occupancy = 1,
          .problem = problem};
}

EngineStatus memory_status() {
  EngineStatus status{.demo = lab::find_demo("memory")};
  status.results = {timed_row("copy", "", 0.001), timed_row("transpose cpu", "Transpose", 1),
                    timed_row("broadcast shared", "Reads", 0.00004),
                    timed_row("transpose naive", "Transpose", 0.008),
                    timed_row("transpose 32x33", "Transpose", 0.002)};
  status.results[0].is_limit = true;
  status.results[2].share_of_limit.reset();
  status.fresh_results = status.results.size();
  return status;
}

TEST(VariantRows, EachProblemHasItsOwnScaleAndTheCopyIsOnlyALine) {
  const EngineStatus status = memory_status();
  const render::VariantResult own[] = {timed_row("mine.cu", "Reads", 0.00005)};
  std::vector<std::string> names;
  for (const VariantRow& row : variant_rows(status, own)) names.push_back(row.result->variant);
  EXPECT_THAT(names, testing::ElementsAre("copy", "broadcast shared", "mine.cu", "transpose cpu",
                                          "transpose naive", "transpose 32x33"));

  const std::vector<VariantRow> rows = variant_rows(status, {});
  ASSERT_EQ(fairest_measure(rows), kBandwidth);
  const std::vector<BarGroup> groups = bar_groups(rows, kBandwidth);
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_NEAR(groups[0].top, 25000, 1e-6);
  EXPECT_FALSE(groups[0].limit);
  EXPECT_NEAR(groups[1].limit.value(), 1000, 1e-6);
  EXPECT_NEAR(groups[1].top, 1000, 1e-6);
}

TEST(VariantRows, NeitherASlowCpuNorADistantLimitFlattensTheRest) {
  EngineStatus status = memory_status();
  EXPECT_THAT(bar_groups(variant_rows(status, {}), kTime)[1].top,
              testing::AllOf(testing::Gt(0.008), testing::Lt(0.016)));
  status.results.resize(2);
  EXPECT_DOUBLE_EQ(bar_groups(variant_rows(status, {}), kBandwidth)[0].top, 1);
}

class VariantsPage : public WithImGui {
 protected:
  /// Returns all the text that it shows.
  std::string show(float width, const std::function<void()>& draw) {
    std::string text;
    for (int frames = 0; frames < 3 || !GImGui->InputEventsQueue.empty(); ++frames) {
      ImGui::GetIO().DisplaySize = {width, 900};
      ImGui::NewFrame();
      ImGui::SetNextWindowPos({0, 0});
      ImGui::SetNextWindowSize({width, 900});
      ImGui::Begin("page", nullptr, ImGuiWindowFlags_NoDecoration);
      ImGui::LogToBuffer();
      draw();
      text = GImGui->LogBuffer.c_str();
      ImGui::LogFinish();
      EXPECT_LE(ImGui::GetCurrentWindow()->DC.CursorMaxPos.x, width);
      ImGui::End();
      ImGui::Render();
    }
    return text;
  }

  std::string click(ImVec2 at) {
    ImGui::GetIO().AddMousePosEvent(at.x, at.y);
    for (const bool down : {true, false}) ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, down);
    return show(1200, [this] { view.draw(status); });
  }

  EngineStatus status = memory_status();
  VariantsView view;
};

TEST_F(VariantsPage, OpensOnAKernelAndOffersACopyOfTheRowThatIsClicked) {
  EXPECT_THAT(show(1200, [this] { view.draw(status); }),
              testing::ContainsRegex("Edit a copy.*transpose naive"));
  EXPECT_THAT(click({60, 124}), HasSubstr("differ from \"transpose 32x32\""));
  EXPECT_FALSE(view.take_copy_request());
  click({600, 16});
  EXPECT_EQ(view.take_copy_request(), "transpose 32x33");
  EXPECT_FALSE(view.take_copy_request());
  EXPECT_THAT(click({60, 61}), Not(HasSubstr("Edit a copy")));
}

TEST_F(VariantsPage, ANarrowTableKeepsTheCheckAndTheTime) {
  const render::VariantResult own[] = {timed_row("50%s##mine.cu", "Transpose", 0.004)};
  const std::string text = show(450, [&] { view.draw(status, own, false); });
  EXPECT_THAT(text, testing::ContainsRegex("50%s##mine.cu[^\n]*ok[^\n]*0.00400 ms"));
  EXPECT_THAT(text, Not(HasSubstr("cuda:0")));
}

TEST_F(VariantsPage, RecordedFiguresNeverShowWithoutTheirCardAndSettings) {
  render::VariantResult then = status.results.back();
  then.runs_ms = {0.0019, 0.002, 0.0023};
  then.launch = {1056, 256};
  status.results.back() = {.variant = then.variant,
                           .problem = then.problem,
                           .recorded = std::make_shared<render::Recording>("Card X", "n=5", false, then)};
  const std::string runs = show(400, [this] { draw_runs(variant_rows(status, {})); });
  EXPECT_THAT(runs,
              testing::ContainsRegex("3 runs, from 0.00190 to 0.00230 ms.*1,056 blocks of 256 threads"));
  for (const std::string& text : {runs, show(1200, [this] { view.draw(status); })}) {
    EXPECT_THAT(text, HasSubstr("(Card X) with n=5. Those are not the present settings."));
    EXPECT_THAT(text, testing::ContainsRegex("recorded[^\n]*0.00200 ms"));
  }
}

}  // namespace
}  // namespace lucida::viewer
