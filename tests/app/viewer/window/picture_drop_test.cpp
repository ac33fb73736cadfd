// Pictures that are dropped on the window: labels with their handles, and texture slots.
#include <gmock/gmock.h>

#include "app/io/image/image_io.h"
#include "tests/app/viewer/window/viewer_window.h"

namespace lucida::viewer {
namespace {

using namespace test;

constexpr ivec2 kDropWindow{760, 900};
constexpr int kRightOfThePanel = 390;
constexpr ivec2 kOnTheBoard{560, 450};
constexpr std::string_view kBoard = "o board\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

Words facing_the_board() { return {"board.obj", "--eye", "0,0,7", "--target", "0,0,0", "--env", "1,1,1"}; }

/// Where the picture is strongly green.
struct GreenPatch {
  ivec2 lo{1 << 20};
  ivec2 hi{-1};

  explicit GreenPatch(const Image8& seen, int left = kRightOfThePanel) {
    for (int y = 0; y < seen.size.y; ++y) {
      for (int x = left; x < seen.size.x; ++x) {
        if (const Rgba8 p = seen.at(x, y); p.g < 150 || p.r > 70 || p.b > 70) continue;
        lo = glm::min(lo, {x, y});
        hi = glm::max(hi, {x, y});
      }
    }
  }

  ivec2 size() const { return hi - lo; }
  ivec2 centre() const { return (lo + hi) / 2; }
  bool is_at(ivec2 at) const { return size().x > 0 && distance(vec2(centre()), vec2(at)) < 5; }
};

TEST_F(ViewerWindow, ADroppedPictureBecomesALabelThatSlidesGrowsAndTurns) {
  desktop->folder().write("board.obj", kBoard);
  const std::filesystem::path logo = folder() / "My logo.PNG";
  io::write_image(logo, Image8({40, 20}, {0, 255, 0, 255}));
  ASSERT_NO_FATAL_FAILURE(start(facing_the_board(), kDropWindow));
  ASSERT_TRUE(titled("board.obj"));
  GreenPatch label(screen());
  const auto comes = [&](const auto& holds) {
    return eventually([&] { return holds(label = GreenPatch(screen())); }, kGlance);
  };
  const auto pull = [this](ivec2 from, ivec2 to) {
    const auto word = [](int number) { return std::to_string(number); };
    xdotool({"mousemove", word(from.x), word(from.y), "sleep", "0.2", "mousedown", "1", "sleep", "0.2",
             "mousemove", word(to.x), word(to.y), "sleep", "0.2", "mouseup", "1"});
  };

  drop_at({logo}, kOnTheBoard);
  ASSERT_TRUE(comes([](const GreenPatch& now) { return now.is_at(kOnTheBoard); }));
  keep_screen("label-0-dropped");
  const ivec2 slid = kOnTheBoard + ivec2(30, -40);
  pull(kOnTheBoard, slid);
  ASSERT_TRUE(comes([&](const GreenPatch& now) { return now.is_at(slid); }));
  const int width = label.size().x;
  pull(label.hi, (label.hi + slid) / 2);
  ASSERT_TRUE(comes(
      [&](const GreenPatch& now) { return now.is_at(slid) && std::abs(2 * now.size().x - width) < 14; }));
  constexpr int kKnobAbove = 30;
  pull({slid.x, label.lo.y - kKnobAbove}, slid + ivec2(-80, 0));
  ASSERT_TRUE(
      comes([](const GreenPatch& now) { return now.size().y > 1.5 * now.size().x && now.size().x > 0; }));
  keep_screen("label-1-placed");
  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(
      comes([](const GreenPatch& now) { return now.size().x > 1.5 * now.size().y && now.size().y > 0; }));

  open_dialog("ctrl+s");
  xdotool({"key", "Return"});
  ASSERT_TRUE(titled("board.lucida"));
  const ivec2 saved = GreenPatch(rendered("board.lucida"), 0).size();
  EXPECT_NEAR(static_cast<double>(saved.x) / saved.y, 2, 0.5);

  // Saving the picture again is no edit.
  io::write_image(logo, Image8({20, 40}, {0, 255, 0, 255}));
  ASSERT_TRUE(
      comes([](const GreenPatch& now) { return now.size().y > 1.5 * now.size().x && now.size().x > 0; }));
  EXPECT_EQ(title(), "board.lucida");
  drop_at({desktop->folder().write("broken.jpg", "no picture")}, kOnTheBoard);
  EXPECT_TRUE(shows_an_error());
  EXPECT_EQ(title(), "board.lucida");
  EXPECT_THAT(quit()["error"].get<std::string>(), testing::HasSubstr("broken.jpg"));
}

TEST_F(ViewerWindow, APictureThatIsDroppedOnASlotTexturesAMeshWithoutUvs) {
  desktop->folder().write("board.obj", kBoard);
  Image8 halves({32, 32}, {255, 255, 255, 255});
  std::fill_n(halves.pixels.begin(), halves.pixels.size() / 2, Rgba8{0, 255, 0, 255});
  io::write_image(folder() / "halves.png", halves);
  ASSERT_NO_FATAL_FAILURE(start(facing_the_board(), kDropWindow));
  ASSERT_TRUE(titled("board.obj"));
  click(kOnTheBoard);

  // The first tile is the first tall run of its grey at the panel's left.
  constexpr int kTileColumn = 22;
  int tile = 0;
  const auto find_tile = [&] {
    const Image8 seen = screen();
    int run = 0;
    for (tile = 300; tile < seen.size.y && run < 40; ++tile)
      run = seen.at(kTileColumn, tile).r == 66 ? run + 1 : 0;
    return run == 40;
  };
  ASSERT_TRUE(eventually(find_tile, kGlance));
  drop_at({folder() / "halves.png"}, {kTileColumn, tile - 20});
  const auto top_is_green = [&] {
    const GreenPatch patch(screen());
    return patch.size().x > 300 && std::abs(patch.size().x - 2 * patch.size().y) < 12 &&
           patch.hi.y < kDropWindow.y / 2 + 10;
  };
  EXPECT_TRUE(eventually(top_is_green, kGlance));
  keep_screen("texture-dropped");
  xdotool({"key", "ctrl+z"});
  EXPECT_TRUE(titled("board.obj"));
  EXPECT_EQ(quit()["error"], "");
}

}  // namespace
}  // namespace lucida::viewer
