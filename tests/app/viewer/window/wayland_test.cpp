// The window under Weston, as a screenshot of the whole desktop shows it.
#include "app/io/image/image_io.h"
#include "kernels/core/format.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/read_image.h"

namespace lucida::test {
namespace {

/// Has a desktop of pure green, on a screen whose scale and rotation are the parameters.
class Wayland : public testing::TestWithParam<std::tuple<int, std::string>> {
 protected:
  static int scale() { return std::get<0>(GetParam()); }
  static std::string transform() { return std::get<1>(GetParam()); }

  /// In scaled units.
  static constexpr ivec2 kScreen{960, 600};

  void SetUp() override {
    if (Child({"weston", "--version"}, folder_.path(), "probe").wait() != 0)
      GTEST_SKIP() << "Weston is not installed";
    const std::string settings = folder_.write(
        "weston.ini", "[shell]\nbackground-color=0xff00ff00\npanel-position=none\nstartup-animation=none\n");
    // --debug lets clients take screenshots.
    weston_.emplace(in_session({"weston", "--backend=headless-backend.so", "--use-gl", "--debug",
                                "--socket=wayland", "--config=" + settings,
                                formatted("--width={}", kScreen.x), formatted("--height={}", kScreen.y),
                                formatted("--scale={}", scale()), "--transform=" + transform()}),
                    folder_.path(), "weston");
    ASSERT_TRUE(eventually([this] { return exists(folder_.path() / "wayland"); })) << weston_->err();
  }

  Words in_session(const Words& command) const {
    Words words = {"env", "-u", "DISPLAY", "XDG_SESSION_TYPE=wayland", "WAYLAND_DISPLAY=wayland"};
    for (const char* name : {"XDG_RUNTIME_DIR=", "XDG_CONFIG_HOME=", "XDG_STATE_HOME=", "XDG_PICTURES_DIR="})
      words.push_back(name + folder_.path().string());
    words.insert(words.end(), command.begin(), command.end());
    return words;
  }

  /// In pixels, of all that is not the desktop. 0 until both are there.
  ivec2 window_extent() {
    Child(in_session({"weston-screenshooter"}), folder_.path(), "shooter").wait();
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder_.path())) {
      if (file.extension() != ".png") continue;
      screen_ = read_image(file);
      remove(file);
    }
    ivec2 low = screen_.size;
    ivec2 high(0);
    for (int y = 0; y < screen_.size.y; ++y) {
      for (int x = 0; x < screen_.size.x; ++x) {
        if (const Rgba8 pixel = screen_.at(x, y); pixel.r == 0 && pixel.b == 0) continue;
        low = glm::min(low, ivec2(x, y));
        high = glm::max(high, ivec2(x, y) + 1);
      }
    }
    return glm::max(high - low, 0);
  }

  const TempFolder folder_;
  std::optional<Child> weston_;
  Image8 screen_;
};

TEST_P(Wayland, TheFirstWindowTakesMostOfTheScreenAndNoMore) {
  const Child viewer(in_session({LUCIDA_PROGRAM, "builtin:cornell", "--device", "cpu", "--spp", "1"}),
                     folder_.path(), "viewer");
  ivec2 extent(0);
  const auto shown = [&] {
    extent = window_extent();
    return extent.y > screen_.size.y / 2;
  };
  ASSERT_TRUE(eventually(shown, kGlance)) << viewer.err() << weston_->err();
  if (const char* place = std::getenv("LUCIDA_SCREENS"))
    io::write_image(formatted("{}/wayland-{}-{}.png", place, scale(), transform()), screen_);
  ASSERT_EQ(screen_.size.x * screen_.size.y, kScreen.x * kScreen.y * scale() * scale());
  // Five sixths, and perhaps a frame.
  const vec2 share = vec2(extent) / vec2(screen_.size);
  EXPECT_NEAR(share.x, 0.87, 0.04);
  EXPECT_NEAR(share.y, 0.87, 0.04);
}

INSTANTIATE_TEST_SUITE_P(Screens, Wayland,
                         testing::Values(std::tuple(1, "normal"), std::tuple(2, "normal"),
                                         std::tuple(2, "rotate-90")));

}  // namespace
}  // namespace lucida::test
