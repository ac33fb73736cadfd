// Selecting, dragging and undoing in a real window, judged by where things are on the screen.

#include "app/base/file_bytes.h"
#include "tests/app/viewer/window/viewer_window.h"

namespace lucida {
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
constexpr glm::ivec3 kOutline{255, 170, 56};
/// Clear of the panel.
constexpr int kPictureLeft = 400;

struct Box {
  ivec2 lo{1 << 20};
  ivec2 hi{-1};

  ivec2 centre() const { return (lo + hi) / 2; }
  ivec2 size() const { return hi - lo; }
  Box moved(ivec2 by) const { return {lo + by, hi + by}; }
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
    quality = {"--spp", "1", "--denoise", "off", "--max-bounces", "0", "--tone-map", "linear"};
    ASSERT_NO_FATAL_FAILURE(start({"two.obj", "--eye", "0,0,14", "--target", "0,0,0", "--set",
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

  Box box_of(glm::ivec3 color) const {
    const Image8 seen = screen();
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
  const nlohmann::json saved = nlohmann::json::parse(read_file(folder() / "two.lucida")).at("objects").at(0);
  EXPECT_EQ(saved["name"], "red ##1 100%s");
  EXPECT_EQ(saved["move"][0], 0);
  EXPECT_NEAR(saved["move"][1], 2, 0.06);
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

}  // namespace
}  // namespace lucida
