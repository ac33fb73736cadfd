// The real program in a real window. What the X server shows is compared with what `lucida render` writes.
#include <format>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "app/image/image_io.h"
#include "tests/app/ui/desktop.h"
#include "tests/support/eventually.h"

namespace lucida {
namespace {

using test::Words;
using testing::HasSubstr;

constexpr ivec2 kSize{320, 240};
constexpr std::chrono::milliseconds kGlance{50};

/// In 8-bit levels. Two renders with different random numbers are more than 10 apart.
double mean_difference(const Image8& a, const Image8& b) {
  if (a.size != b.size) return 255;
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Rgba8 p = a.pixels[i];
    const Rgba8 q = b.pixels[i];
    sum += std::abs(p.r - q.r) + std::abs(p.g - q.g) + std::abs(p.b - q.b);
  }
  return sum / (3 * static_cast<double>(a.pixels.size()));
}

Words lucida_command(Words words, ivec2 size, const Words& options) {
  words.insert(words.begin(), LUCIDA_PROGRAM);
  words.insert(words.end(),
               {"--device", "cpu", "--spp", "2", "--size", std::format("{}x{}", size.x, size.y)});
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

std::string triple(vec3 v) { return std::format("{},{},{}", v.x, v.y, v.z); }

class ViewerWindow : public testing::Test {
 protected:
  void SetUp() override {
    if (!test::Desktop::available()) GTEST_SKIP() << "Xvfb and xdotool are not both installed";
    desktop.emplace(ivec2(800, 600));
  }

  const std::filesystem::path& folder() const { return desktop->folder().path(); }

  void start(const Words& words, ivec2 size = kSize) {
    viewer.emplace(desktop->on_display(lucida_command(words, size, {"--json"})), folder(), "viewer");
    // The title gets its second half in the first frame.
    ASSERT_TRUE(test::eventually(
        [this] { return !(window = xdotool({"search", "--name", " - Lucida$"})).empty(); }, kGlance))
        << viewer->err();
    window.pop_back();
    window_size = size;
    xdotool({"windowmove", window, "0", "0", "mousemove", "200", "120", "windowfocus", "--sync", window});
  }

  std::string xdotool(const Words& arguments) const { return desktop->xdotool(arguments); }

  void drag(const char* button, ivec2 by) const {
    xdotool({"mousemove", "200", "120", "mousedown", button, "mousemove", std::to_string(200 + by.x),
             std::to_string(120 + by.y), "mouseup", button});
  }

  void open(const std::string& path) const {
    // Off the panel, or a tooltip would cover the picture.
    xdotool({"mousemove", std::to_string(window_size.x - 10), "200", "key", "ctrl+o", "sleep", "0.5", "type",
             "--delay", "1", path});
    xdotool({"key", "Return"});
  }

  Image8 rendered(const std::string& scene, const Words& options = {}, ivec2 size = kSize) const {
    test::Child render(lucida_command({"render", scene, "-o", "expected.png"}, size, options), folder(),
                       "render");
    EXPECT_EQ(render.wait(), 0) << render.err();
    return read_image(folder() / "expected.png");
  }

  testing::AssertionResult shows(const Image8& expected, ivec2 origin = ivec2(0)) const {
    double difference = 0;
    const auto matches = [&] {
      difference = mean_difference(desktop->grab(origin, expected.size), expected);
      return difference < 0.5;
    };
    return test::eventually(matches, kGlance)
               ? testing::AssertionSuccess()
               : testing::AssertionFailure() << "off by " << difference << viewer->err();
  }

  nlohmann::json quit() {
    xdotool({"key", "ctrl+q"});
    EXPECT_EQ(viewer->wait(), 0) << viewer->err();
    return nlohmann::json::parse(viewer->out());
  }

  std::optional<test::Desktop> desktop;
  std::optional<test::Child> viewer;
  std::string window;
  ivec2 window_size{0};
};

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
}

TEST_F(ViewerWindow, OpensAFileAndKeepsItWhenTheNextIsBroken) {
  desktop->folder().write("my 100%s ##model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  desktop->folder().write("broken.gltf", "{");
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}, {640, 240}));
  open(" 'my 100%s ##model.obj' ");
  // The panel takes the left half of so narrow a window.
  const Image8 model = rendered("my 100%s ##model.obj");
  ASSERT_TRUE(shows(model, {320, 0}));
  open("broken.gltf");
  // First a note that it is loading and then the reason cover part of the picture.
  ASSERT_TRUE(test::eventually(
      [this] {
        const Image8 seen = desktop->grab({320, 0}, kSize);
        return std::ranges::any_of(seen.pixels, [](Rgba8 p) { return p.r > 200 && p.g < 130 && p.b < 130; });
      },
      kGlance));
  const nlohmann::json report = quit();
  EXPECT_THAT(report["error"].get<std::string>(), HasSubstr("broken.gltf"));
  EXPECT_EQ(report["scene"], "my 100%s ##model.obj");
}

TEST_F(ViewerWindow, StartsOnALabDemoAndSwitchesToOthers) {
  const auto titled_box = [this] {
    return xdotool({"getwindowname", window}).starts_with("builtin:cornell");
  };
  ASSERT_NO_FATAL_FAILURE(start({"--demo", "bitmap"}));
  xdotool({"key", "h"});
  ASSERT_TRUE(shows(rendered("--demo=bitmap")));
  open("builtin:cornell");
  ASSERT_TRUE(test::eventually(titled_box, kGlance));
  xdotool({"sleep", "0.3", "key", "h", "key", "Prior"});
  ASSERT_TRUE(test::eventually([&] { return !titled_box(); }, kGlance));
  xdotool({"key", "Next"});
  EXPECT_TRUE(shows(rendered("builtin:cornell")));
  EXPECT_EQ(quit()["demo"], "pathtracer");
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
}  // namespace lucida
