// The real program in a real window. What the X server shows is compared with what `lucida render` writes.

#include <gmock/gmock.h>

#include "kernels/core/format.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/devices.h"
#include "tests/support/read_image.h"

namespace lucida::viewer {
namespace {

using namespace test;
using testing::HasSubstr;

std::string triple(vec3 v) { return formatted("{},{},{}", v.x, v.y, v.z); }

TEST_F(ViewerWindow, FollowsTheMouseAndKeys) {
  // The box's camera is at (0, 1, 3.8), looks at (0, 1, 0), and sees 39 degrees.
  const std::string box = "builtin:cornell";
  const Image8 front = rendered(box);
  ASSERT_NO_FATAL_FAILURE(start({box}));
  xdotool({"key", "h"});
  ASSERT_TRUE(shows(front));
  const Image8 seen = desktop->grab({0, 0}, kSize);
  const auto redness = [&seen](int x) {
    int sum = 0;
    for (int y = 100; y < 140; ++y) sum += seen.at(x, y).r - seen.at(x, y).g;
    return sum;
  };
  EXPECT_GT(redness(65), 0);
  EXPECT_LT(redness(255), 0);

  drag("1", {24, 0});  // a tenth of the height: 18 degrees
  ASSERT_TRUE(
      shows(rendered(box, {"--eye=" + triple({-3.8F * std::sin(kPi / 10), 1, 3.8F * std::cos(kPi / 10)})})));
  xdotool({"key", "f"});
  ASSERT_TRUE(shows(front));

  xdotool({"click", "4"});
  ASSERT_TRUE(shows(rendered(box, {"--eye=" + triple({0, 1, 3.8F * 0.88F})})));
  xdotool({"key", "f"});
  ASSERT_TRUE(shows(front));

  drag("2", {0, 24});
  const float risen = 1 + 0.2F * 3.8F * std::tan(19.5F * kPi / 180);
  ASSERT_TRUE(
      shows(rendered(box, {"--eye=" + triple({0, risen, 3.8F}), "--target=" + triple({0, risen, 0})})));

  xdotool({"key", "f", "keydown", "w", "sleep", "0.3", "keyup", "w"});
  const nlohmann::json report = quit();
  EXPECT_THAT(report["params"]["camera.target"].get<std::string>(), testing::StartsWith("0,1,-"));
  EXPECT_EQ(report["display_path"], "CPU");
  EXPECT_GE(report["latency_ms"]["count"], 5);
}

TEST_F(ViewerWindow, ResizesHidesAndSavesScreenshotsUnderFreeNames) {
  const std::filesystem::path taken = desktop->folder().write("lucida-001.png", "an earlier picture");
  const Words look = {"--exposure", "1", "--tone-map", "agx"};
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell", look[0], look[1], look[2], look[3]}));
  xdotool({"key", "h", "windowsize", window, "1", "1", "sleep", "0.2", "windowunmap", "--sync", window});
  xdotool(
      {"windowsize", window, "251", "173", "windowmap", "--sync", window, "windowfocus", "--sync", window});
  const Image8 expected = rendered("builtin:cornell", look, {251, 173});
  ASSERT_TRUE(shows(expected));
  xdotool({"key", "shift+F12", "key", "F12"});
  quit();
  EXPECT_EQ(std::filesystem::file_size(taken), 18);
  EXPECT_EQ(read_image(folder() / "lucida-002.png").size, expected.size);
  EXPECT_EQ(mean_difference(read_image(folder() / "lucida-003.png"), expected), 0);
  EXPECT_EQ(mean_difference(rendered("lucida-003.png", {}, expected.size), expected), 0);
}

TEST_F(ViewerWindow, StartsOnALabDemoAndSwitchesToOthers) {
  ASSERT_NO_FATAL_FAILURE(start({"--demo", "bitmap"}));
  xdotool({"key", "h"});
  ASSERT_TRUE(shows(rendered("--demo=bitmap")));
  open("builtin:cornell");
  ASSERT_TRUE(titled("builtin:cornell"));
  xdotool({"key", "Prior"});
  ASSERT_TRUE(eventually([&] { return !title().starts_with("builtin:cornell"); }, kGlance));
  xdotool({"key", "Next"});
  EXPECT_TRUE(shows(rendered("builtin:cornell")));
  EXPECT_EQ(quit()["demo"], "pathtracer");
}

TEST_F(ViewerWindow, EscapeClosesAMenu) {
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}));
  const auto menu_is = [this](bool open) {
    // At the window's edge, beside the panel's text: a menu is lighter than the panel.
    return eventually([&] { return (screen().at(9, 70).r > 32) == open; }, kGlance);
  };
  ASSERT_TRUE(menu_is(false));
  click({24, 10});
  keep_screen("menu");
  ASSERT_TRUE(menu_is(true));
  xdotool({"key", "Escape"});
  ASSERT_TRUE(menu_is(false));
  xdotool({"key", "h"});
  EXPECT_TRUE(shows(rendered("builtin:cornell")));
  quit();
}

TEST_F(ViewerWindow, ExplainsAFailedAllocationAndGoesOn) {
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}));
  xdotool({"key", "h"});
  ASSERT_TRUE(shows(rendered("builtin:cornell")));
  const std::filesystem::path fault = desktop->folder().write("memory-cpu", "");
  xdotool({"windowsize", window, "480", "300"});
  window_size = {480, 300};
  ASSERT_TRUE(shows_an_error());
  std::filesystem::remove(fault);
  xdotool({"key", "Return"});
  EXPECT_TRUE(shows(rendered("builtin:cornell", {}, window_size)));
  EXPECT_EQ(quit()["error"], "");
}

TEST_F(ViewerWindow, CopiesThroughTheHostWhenOpenGlRunsElsewhere) {
  LUCIDA_SKIP_WITHOUT_GPU();
  device = "cuda";
  // On Xvfb, Mesa draws on the CPU.
  environment = {"__GLX_VENDOR_LIBRARY_NAME=mesa"};
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}));
  xdotool({"key", "h"});
  EXPECT_TRUE(shows(rendered("builtin:cornell")));
  const nlohmann::json report = quit();
  EXPECT_EQ(report["display_path"], "host copy");
  EXPECT_EQ(report["device"], "cuda:0");
}

TEST_F(ViewerWindow, CarriesOnWithTheCpuWhenTheGpuFails) {
  LUCIDA_SKIP_WITHOUT_GPU();
  for (const char* name : {"memory-cuda", "trap"}) {
    device = "cuda";
    ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}));
    xdotool({"key", "h"});
    ASSERT_TRUE(shows(rendered("builtin:cornell")));
    const std::filesystem::path fault = desktop->folder().write(name, "");
    xdotool({"click", "4", "windowsize", window, "640", "400"});
    window_size = {640, 400};
    ASSERT_TRUE(shows_an_error());
    keep_screen(name);
    xdotool({"key", "Return"});
    device = "cpu";
    EXPECT_TRUE(shows(rendered("builtin:cornell", {"--eye=" + triple({0, 1, 3.8F * 0.88F})}, window_size)));
    EXPECT_EQ(quit()["device"], "cpu");
    std::filesystem::remove(fault);
  }
}

TEST_F(ViewerWindow, AMissingFirstSceneIsAnError) {
  test::Child child(desktop->on_display({LUCIDA_PROGRAM, "nowhere.obj"}), folder(), "viewer");
  EXPECT_EQ(child.wait(), 1);
  EXPECT_THAT(child.err(), HasSubstr("nowhere.obj"));
}

TEST(ViewerWithoutADisplay, SaysSo) {
  const test::TempFolder folder;
  test::Child child({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE=x11", LUCIDA_PROGRAM},
                    folder.path(), "viewer");
  EXPECT_EQ(child.wait(), 1);
  EXPECT_THAT(child.err(), HasSubstr("cannot open the display"));
}

}  // namespace
}  // namespace lucida::viewer
