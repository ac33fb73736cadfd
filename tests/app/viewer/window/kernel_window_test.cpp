// Users' kernels in the real window. Its title says how the kernel stands.
#include <gmock/gmock.h>

#include "app/base/file_bytes.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/devices.h"
#include "tests/support/live_kernels.h"
#include "tests/support/read_image.h"

namespace lucida::viewer {
namespace {

using namespace test;
using testing::HasSubstr;

constexpr ivec2 kWide{1600, 900};
constexpr ivec2 kInEditor{1500, 167};

class KernelWindow : public ViewerWindow {
 protected:
  void save_elsewhere(const std::string& text) const { desktop->folder().write("k.cu", text); }
  std::string on_disk(const std::string& name = "k.cu") const {
    return std::string(as_text(read_file(folder() / name)));
  }

  testing::AssertionResult says(const std::string& words) const {
    if (eventually([&] { return title().find(words) != std::string::npos; }, kGlance))
      return testing::AssertionSuccess();
    keep_screen("failure");
    return testing::AssertionFailure() << "the title is " << title() << viewer->err();
  }

  bool shows_color(ivec2 at, Rgba8 color) const {
    return eventually([&] { return mean_difference(desktop->grab(at, {1, 1}), Image8({1, 1}, color)) < 1; },
                      kGlance);
  }

  /// Opens a scene in the same window, and compares it with the command line's picture.
  void expect_path_tracer_works() {
    desktop->folder().write(
        "box.lucida",
        R"({"lucida": 2, "models": [{"source": "builtin:cornell"}], "params": {"render.spp": 64}})");
    xdotool({"key", "Escape", "key", "h"});
    drop({folder() / "box.lucida"});
    xdotool({"windowsize", window, "320", "240"});
    quality = {"--spp", "64"};
    const Image8 expected = rendered("builtin:cornell");
    EXPECT_TRUE(
        eventually([&] { return mean_difference(desktop->grab({0, 0}, kSize), expected) < 8; }, kGlance));
  }

  struct Failure {
    const char* body;
    const char* headline;
    const char* note;
  };

  /// A right kernel is saved before and after each.
  void expect_survival(const std::vector<Failure>& failures) {
    device = "cuda";
    save_elsewhere(vector_add_with(kRightSum));
    ASSERT_NO_FATAL_FAILURE(start({"--kernel", "k.cu"}, kWide));
    ASSERT_TRUE(says("k.cu: Right: "));
    for (const Failure& failure : failures) {
      save_elsewhere(vector_add_with(failure.body));
      ASSERT_TRUE(says(failure.headline));
      keep_screen(std::string("kernel-") + failure.headline[0]);
      save_elsewhere(vector_add_with(kRightSum));
      ASSERT_TRUE(says("k.cu: Right: "));
    }
    expect_path_tracer_works();
    const nlohmann::json report = quit();
    EXPECT_EQ(report["error"], "");
    EXPECT_EQ(report["device"], "cuda:0");
    ASSERT_EQ(report["attempts"].size(), 2 * failures.size() + 1) << report["attempts"];
    for (std::size_t i = 0; i < failures.size(); ++i)
      EXPECT_THAT(report["attempts"][2 * i + 1]["note"].get<std::string>(), HasSubstr(failures[i].note));
  }
};

TEST_F(KernelWindow, SavingInThePanelOrElsewhereCompiles) {
  save_elsewhere(vector_add_with(kRightSum));
  ASSERT_NO_FATAL_FAILURE(start({"--kernel", "k.cu", "--set", "vector-add.length=1000"}, kWide));
  ASSERT_TRUE(says("k.cu: Compiled to "));
  keep_screen("kernel-compiled");

  save_elsewhere(vector_add_with("c[i] = a[i] + b[i]"));
  ASSERT_TRUE(says("Does not compile"));
  EXPECT_TRUE(shows_an_error());
  keep_screen("kernel-error");

  // H, P and B are the viewer's keys too.
  click(kInEditor);
  // The height of a line depends on the host's fonts.
  xdotool({"key", "ctrl+Home", "sleep", "0.1", "key", "Down", "Down", "Down", "Down", "Down", "End"});
  type("; // hpb");
  xdotool({"key", "ctrl+s"});
  ASSERT_TRUE(says("k.cu: Compiled to "));
  EXPECT_EQ(on_disk(), vector_add_with("c[i] = a[i] + b[i]; // hpb"));

  type("!");
  ASSERT_TRUE(eventually([this] { return std::filesystem::exists(folder() / "k.unsaved-1.cu"); }));
  xdotool({"key", "ctrl+q", "sleep", "0.5"});
  keep_screen("kernel-closing");
  xdotool({"key", "Return"});
  ASSERT_EQ(viewer->wait(), 0);
  EXPECT_EQ(on_disk(), vector_add_with("c[i] = a[i] + b[i]; // hpb!"));
  EXPECT_FALSE(std::filesystem::exists(folder() / "k.unsaved-1.cu"));
  const nlohmann::json attempts = nlohmann::json::parse(viewer->out())["attempts"];
  ASSERT_GE(attempts.size(), 2);
  EXPECT_THAT(attempts.dump(), HasSubstr("line 7: expected a"));
}

TEST_F(KernelWindow, EditACopyMakesANewFileAndOpensIt) {
  desktop->folder().write("reduction-1.cu", "my work");
  ASSERT_NO_FATAL_FAILURE(start({"--demo", "reduction", "--set", "reduction.length=1000"}, kWide));
  const auto copied = [this] {
    if (!std::filesystem::exists(folder() / "reduction-2.cu")) click({1015, 436});
    return title().find("reduction-2.cu: Compiled to ") != std::string::npos;
  };
  ASSERT_TRUE(eventually(copied, kGlance));
  EXPECT_THAT(on_disk("reduction-2.cu"), HasSubstr("__global__ void neighbouring_pairs("));
  EXPECT_EQ(on_disk("reduction-1.cu"), "my work");
  expect_path_tracer_works();
  quit();
}

TEST_F(KernelWindow, AProjectsKernelWaitsForConsent) {
  save_elsewhere(picture_with("return {1, 0, 0};"));
  const auto project = desktop->folder().write(
      "shot.lucida", R"({"lucida": 2, "demo": "picture", "params": {"picture.file": "k.cu"}})");
  ASSERT_NO_FATAL_FAILURE(start({"shot.lucida"}, kWide));
  ASSERT_TRUE(says("k.cu: Not run"));
  save_elsewhere(picture_with("return {0, 1, 0};"));
  keep_screen("kernel-consent");
  xdotool({"key", "ctrl+s", "sleep", "1"});
  EXPECT_THAT(title(), HasSubstr("Not run"));
  drop({folder() / "k.cu"});
  ASSERT_TRUE(says("k.cu: Compiled to "));
  drop({project});
  EXPECT_TRUE(says("k.cu: Not run"));
  quit();
}

TEST_F(KernelWindow, AWrongAStrayAndAnOverlongKernelLeaveThePathTracerWorking) {
  LUCIDA_SKIP_WITHOUT_GPU();
  expect_survival({{kWrongSum, "Wrong", "c[200] is 7"},
                   {kUnguardedSum, "Wrong", "out of bounds"},
                   {kWildWrite, "Wrong", "outside every array"},
                   {kLongWait, "Ran too long", "its limit of 2 s"}});
}

TEST_F(KernelWindow, AKernelThatFaultsLeavesThePathTracerWorking) {
  LUCIDA_SKIP_WITHOUT_GPU();
  expect_survival({{kTrap, "Faulted", "the kernel faulted"}});
}

TEST_F(KernelWindow, APictureKeepsItsLastGoodVersionThroughEachMistake) {
  LUCIDA_SKIP_WITHOUT_GPU();
  device = "cuda";
  constexpr ivec2 kOnThePicture{600, 300};
  save_elsewhere(picture_with("return {p.pressed ? 0.0F : 1.0F, 0, 0};"));
  ASSERT_NO_FATAL_FAILURE(start({"--kernel", "k.cu"}, kWide));
  ASSERT_TRUE(shows_color(kOnThePicture, {255, 0, 0, 255}));
  xdotool({"mousemove", "700", "400", "sleep", "0.1", "mousedown", "1"});
  EXPECT_TRUE(shows_color(kOnThePicture, {0, 0, 0, 255}));
  xdotool({"mouseup", "1"});
  save_elsewhere(picture_with("return {0, 1, p.time < 0 ? 1.0F : 0.0F};"));
  ASSERT_TRUE(shows_color(kOnThePicture, {0, 255, 0, 255}));
  const std::pair<std::string, const char*> failures[] = {
      {"return nothing;", "Does not compile"},
      {"static __device__ float own[4]; return {own[p.x << 20], 0, 0};", "Wrong"},
      {std::string(kLongWait) + " return {};", "Ran too long"}};
  for (const auto& [body, headline] : failures) {
    save_elsewhere(picture_with(body));
    ASSERT_TRUE(says(std::string(headline) + ". The last version"));
    keep_screen(std::string("picture-") + headline[0]);
    EXPECT_TRUE(shows_color(kOnThePicture, {0, 255, 0, 255}));
  }
  xdotool({"key", "F12"});
  expect_path_tracer_works();
  const nlohmann::json report = quit();
  EXPECT_EQ(report["error"], "");
  EXPECT_EQ(report["display_path"], "interop");
  EXPECT_EQ(read_image(folder() / "lucida-001.png").at(5, 5).g, 255);
}

}  // namespace
}  // namespace lucida::viewer
