// Selecting, dragging and undoing in a real window, judged by where things are on the screen.

#include <gmock/gmock.h>

#include "app/base/file_bytes.h"
#include "tests/app/viewer/editor/squares.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/read_image.h"

namespace lucida::viewer {
namespace {

using namespace test;

/// Two glowing squares of side 2 in the plane z = 0.
constexpr std::string_view kModel =
    "mtllib two.mtl\n"
    "o red ##1 100%s\nusemtl red\nv -3 -1 0\nv -1 -1 0\nv -1 1 0\nv -3 1 0\nf 1 2 3 4\n"
    "o blue\nusemtl blue\nv 1 -1 0\nv 3 -1 0\nv 3 1 0\nv 1 1 0\nf 5 6 7 8\n";
constexpr std::string_view kMaterials = "newmtl red\nKd 0 0 0\nKe 9 0 0\nnewmtl blue\nKd 0 0 0\nKe 0 0 9\n";

constexpr glm::ivec3 kRed{255, 0, 0};
constexpr glm::ivec3 kBlue{0, 0, 255};
constexpr glm::ivec3 kGreen{0, 255, 0};
constexpr glm::ivec3 kOutline{255, 170, 56};
/// Clear of the panel.
constexpr int kPictureLeft = 400;

struct Box {
  ivec2 lo{1 << 20};
  ivec2 hi{-1};

  ivec2 centre() const { return (lo + hi) / 2; }
  ivec2 size() const { return hi - lo; }
  Box moved(ivec2 by) const { return {lo + by, hi + by}; }
  Box with(const Box& other) const { return {min(lo, other.lo), max(hi, other.hi)}; }
  /// The outline covers some of a selected square's edge.
  bool is_near(const Box& other) const {
    return all(lessThanEqual(max(abs(lo - other.lo), abs(hi - other.hi)), ivec2(3)));
  }
};

class ViewerEditing : public ViewerWindow {
 protected:
  void open_squares(const char* orthographic) {
    desktop->folder().write("two.mtl", kMaterials);
    desktop->folder().write("two.obj", kModel);
    open_model("two.obj", orthographic);
  }

  void open_model(const Gltf& model) {
    desktop->folder().write("squares.glb", model.glb());
    open_model("squares.glb", "on");
  }

  void open_model(const char* name, const char* orthographic) {
    quality = {"--spp", "1",          "--denoise", "off",    "--max-bounces",
               "0",     "--tone-map", "linear",    "--look", "none"};
    ASSERT_NO_FATAL_FAILURE(start({name, "--eye", "0,0,14", "--target", "0,0,0", "--set",
                                   std::string("camera.orthographic=") + orthographic},
                                  {900, 520}));
    // An enlarged preview blends the square into the black beside it.
    const auto is_sharp_square = [this] {
      red = box_of(kRed);
      if (red.size().x <= 50 || screen().at(red.lo.x - 1, red.centre().y).r > 0) return false;
      xdotool({"sleep", "0.2"});
      return box_of(kRed).lo == red.lo && box_of(kRed).hi == red.hi;
    };
    ASSERT_TRUE(eventually(is_sharp_square, kGlance));
  }

  Box box_of(glm::ivec3 color) const { return box_in(screen(), color); }

  static Box box_in(const Image8& seen, glm::ivec3 color) {
    Box box;
    for (int y = 0; y < seen.size.y; ++y) {
      for (int x = kPictureLeft; x < seen.size.x; ++x) {
        const Rgba8 pixel = seen.at(x, y);
        if (glm::ivec3(pixel.r, pixel.g, pixel.b) == color)
          box = {min(box.lo, {x, y}), max(box.hi, {x + 1, y + 1})};
      }
    }
    return box;
  }

  testing::AssertionResult fills(glm::ivec3 color, const Box& wanted) const {
    if (eventually([&] { return box_of(color).is_near(wanted); }, kGlance))
      return testing::AssertionSuccess();
    keep_screen("failure");
    const Box box = box_of(color);
    return testing::AssertionFailure()
           << box.lo.x << "," << box.lo.y << " to " << box.hi.x << "," << box.hi.y;
  }

  /// Goes there in several steps, and keeps the button down.
  void pull(ivec2 from, ivec2 by) const {
    for (int step = 0; step <= 4; ++step) {
      const ivec2 at = from + by * step / 4;
      xdotool({"mousemove", std::to_string(at.x), std::to_string(at.y), "sleep", "0.1"});
      if (step == 0) xdotool({"mousedown", "1", "sleep", "0.1"});
    }
  }

  void click_with(const char* modifier, ivec2 at) const {
    xdotool({"keydown", modifier});
    click(at);
    xdotool({"keyup", modifier});
  }

  void release() const { xdotool({"mouseup", "1", "sleep", "0.1"}); }

  Box red;
};

TEST_F(ViewerEditing, ClickDragUndoAndSave) {
  ASSERT_NO_FATAL_FAILURE(open_squares("off"));
  const Box blue = box_of(kBlue);
  click(red.lo + 8);
  ASSERT_TRUE(fills(kOutline, red));
  EXPECT_EQ(title(), "two.obj");

  // The arrow for Y, which ignores the sideways part.
  pull(red.centre() - ivec2(0, 70), {25, -red.size().y});
  keep_screen("drag");
  release();
  const Box lifted = red.moved({0, -red.size().y});
  ASSERT_TRUE(fills(kRed, lifted));
  EXPECT_TRUE(fills(kBlue, blue));

  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(fills(kRed, red));
  ASSERT_TRUE(titled("two.obj"));
  xdotool({"key", "ctrl+shift+z"});
  ASSERT_TRUE(fills(kRed, lifted));

  open_dialog("ctrl+s");
  xdotool({"key", "Return"});
  ASSERT_TRUE(titled("two.lucida"));
  EXPECT_THAT(std::string(as_text(read_file(folder() / "two.lucida"))), testing::HasSubstr("red ##1 100%s"));
  ASSERT_TRUE(shows_a_dialog(false));
  xdotool({"key", "p"});
  EXPECT_TRUE(shows(rendered("two.lucida", {}, window_size)));
  quit();
}

TEST_F(ViewerEditing, ScaleCancelAndHideThroughAnOrthographicCamera) {
  ASSERT_NO_FATAL_FAILURE(open_squares("on"));
  click(red.lo + 8);
  ASSERT_TRUE(fills(kOutline, red));

  pull(red.centre(), {40, 60});
  ASSERT_TRUE(fills(kRed, red.moved({40, 60})));
  xdotool({"key", "Escape"});
  ASSERT_TRUE(fills(kRed, red));
  release();

  xdotool({"key", "3"});
  pull(red.centre() - ivec2(0, 60), {0, -60});
  release();
  const ivec2 growth(0, red.size().y / 2);
  const Box tall{red.lo - growth, red.hi + growth};
  ASSERT_TRUE(fills(kRed, tall));

  xdotool({"key", "Delete"});
  ASSERT_TRUE(fills(kRed, {}));
  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(fills(kRed, tall));
  xdotool({"key", "ctrl+z"});
  EXPECT_TRUE(fills(kRed, red));
  EXPECT_TRUE(titled("two.obj"));
  quit();
}

TEST_F(ViewerEditing, AChildFollowsItsParentAndUndoBringsBothBack) {
  ASSERT_NO_FATAL_FAILURE(
      open_model(squares(R"([{"name":"truck","mesh":0,"translation":[-2,0,0],"children":[1]},
      {"name":"wheel","mesh":1,"translation":[4,0,0]},{"name":"road","mesh":2,"translation":[0,-3,0]}])",
                         "[0,2]")));
  const Box blue = box_of(kBlue);
  const Box green = box_of(kGreen);
  click(blue.lo + 8);
  ASSERT_TRUE(fills(kOutline, blue));
  xdotool({"key", "Up"});
  ASSERT_TRUE(fills(kOutline, red.with(blue)));

  const ivec2 lift(0, -60);
  pull(red.with(blue).centre() - ivec2(0, 70), lift);
  release();
  ASSERT_TRUE(fills(kRed, red.moved(lift)));
  EXPECT_TRUE(fills(kBlue, blue.moved(lift)));
  EXPECT_TRUE(fills(kOutline, red.with(blue).moved(lift)));
  EXPECT_TRUE(fills(kGreen, green));
  keep_screen("parent");

  xdotool({"key", "h"});
  ASSERT_TRUE(fills(kBlue, {}));
  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(fills(kBlue, blue.moved(lift)));
  xdotool({"key", "ctrl+z"});
  EXPECT_TRUE(fills(kBlue, blue));
  EXPECT_TRUE(fills(kRed, red));
  EXPECT_TRUE(titled("squares.glb"));

  xdotool({"key", "F12"});
  quit();
  const Image8 shot = read_image(folder() / "lucida-001.png");
  EXPECT_TRUE(
      std::ranges::none_of(shot.pixels, [](Rgba8 p) { return glm::ivec3(p.r, p.g, p.b) == kOutline; }));
}

TEST_F(ViewerEditing, SeveralAreSelectedDuplicatedAndMovedTogether) {
  ASSERT_NO_FATAL_FAILURE(open_squares("on"));
  const Box blue = box_of(kBlue);
  click(red.lo + 8);
  click_with("shift", blue.hi - 8);
  const Box both = red.with(blue);
  ASSERT_TRUE(fills(kOutline, both));

  // The D stays down for longer than the Ctrl.
  xdotool({"keydown", "ctrl", "keydown", "d", "sleep", "0.2", "keyup", "ctrl", "sleep", "0.3", "keyup", "d",
           "key", "ctrl+g"});
  ASSERT_TRUE(titled("two.obj*"));
  const ivec2 lift(0, -100);
  pull(both.centre() - ivec2(0, 70), lift);
  release();
  ASSERT_TRUE(fills(kOutline, both.moved(lift)));
  EXPECT_TRUE(fills(kRed, red.with(red.moved(lift))));
  EXPECT_TRUE(fills(kBlue, blue.with(blue.moved(lift))));
  keep_screen("several");

  click(red.lo + 8);
  click_with("ctrl", blue.hi - 8);
  ASSERT_TRUE(fills(kOutline, both));
  click_with("ctrl", red.lo + 8);
  ASSERT_TRUE(fills(kOutline, blue));
  xdotool({"key", "Delete"});
  EXPECT_TRUE(fills(kBlue, blue.moved(lift)));
  EXPECT_EQ(quit()["params"]["camera.eye"], "0,0,14");
}

TEST_F(ViewerEditing, ADroppedModelIsAddedAfterAQuestionOrWithShift) {
  ASSERT_NO_FATAL_FAILURE(open_model(squares(R"([{"mesh":0,"translation":[-2,0,0]}])")));
  const auto blue =
      desktop->folder().write("blue one.GLB", squares(R"([{"mesh":1,"translation":[2,0,0]}])").glb());
  const auto green =
      desktop->folder().write("green.glb", squares(R"([{"mesh":2,"translation":[2,-3,0]}])").glb());
  // The origin is in the middle of the picture, 2 to the right of the red square.
  const int two = (390 + window_size.x) / 2 - red.centre().x;
  const Box beside = red.moved({2 * two, 0});
  const Box below = beside.moved({0, 3 * two / 2});
  drop({blue});
  ASSERT_TRUE(shows_a_dialog());
  keep_screen("add");
  xdotool({"key", "Return"});
  ASSERT_TRUE(fills(kBlue, beside));
  EXPECT_TRUE(fills(kOutline, beside));
  EXPECT_TRUE(fills(kRed, red));
  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(fills(kBlue, {}));

  // As in a real drag, the keyboard is another window's.
  const std::string root = xdotool({"search", "--maxdepth", "0", "--name", ""});
  xdotool({"mousemove", "1500", "900", "windowfocus", root.substr(0, root.find('\n')), "keydown", "shift"});
  drop({blue, green});
  xdotool({"keyup", "shift", "mousemove", "500", "400", "windowfocus", "--sync", window});
  ASSERT_TRUE(fills(kGreen, below));
  EXPECT_TRUE(fills(kOutline, beside.with(below)));
  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(titled("squares.glb"));

  drop({green});
  ASSERT_TRUE(shows_a_dialog());
  xdotool({"key", "o"});
  EXPECT_TRUE(titled("green.glb"));
  quit();
}

TEST_F(ViewerEditing, SpacePlaysAndTheOutlineKeepsUp) {
  Gltf model = squares(R"([{"mesh":0}])");
  ASSERT_NO_FATAL_FAILURE(open_model(add_slide(model, 3)));
  click(red.lo + 8);
  ASSERT_TRUE(fills(kOutline, red));
  xdotool({"key", "space"});
  for (const int side : {-1, 1}) {
    // In one and the same picture of the screen, to within a preview's coarse pixels.
    const auto outlined_there = [&] {
      const Image8 seen = screen();
      const ivec2 centre = box_in(seen, kRed).centre();
      if (box_in(seen, kRed).size().x < 30 || side * (centre.x - red.centre().x) < 25) return false;
      EXPECT_NEAR(box_in(seen, kOutline).centre().x, centre.x, 12);
      return true;
    };
    ASSERT_TRUE(eventually(outlined_there, kGlance));
  }
  keep_screen("playing");
  xdotool({"key", "space"});
  EXPECT_EQ(title(), "squares.glb");

  const nlohmann::json report = quit();
  const double frame = 24 * std::stod(report["params"]["scene.time"].get<std::string>());
  EXPECT_NEAR(frame, std::round(frame), 1e-3);
  EXPECT_GE(report["pose_ms"]["count"], 2);
}

}  // namespace
}  // namespace lucida::viewer
