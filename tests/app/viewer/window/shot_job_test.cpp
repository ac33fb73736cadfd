// A product shot from start to end, the viewer's first picture, highlights, and a dark room.
//
// The shot is small enough for two cores, unless LUCIDA_JOB_MODEL and LUCIDA_JOB_SECOND name two models: then
// it runs on the best device in a 1920x1080 window.
#include <set>

#include "app/base/file_bytes.h"
#include "app/io/image/image_io.h"
#include "kernels/core/bounds.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/files.h"
#include "tests/support/read_image.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;
using namespace test;

/// Closed, from -1 to 1.
constexpr std::string_view kCrate =
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
constexpr int kPanelEnd = 390;

int green_pixels(const Image8& image) {
  return static_cast<int>(
      std::ranges::count_if(image.pixels, [](Rgba8 p) { return p.g > p.r + 50 && p.g > p.b + 30; }));
}

TEST_F(ViewerWindow, BuildsAShotOfTwoModelsAndExportsBothViews) {
  constexpr ivec2 kWhiteBelowTheTabs{45, 129};
  constexpr int kAllViewsColumn = 390;
  constexpr ivec2 kAddLight{kPanelEnd + 255, 47};
  const char* given = std::getenv("LUCIDA_JOB_MODEL");
  const char* other = std::getenv("LUCIDA_JOB_SECOND");
  const bool full = given != nullptr && other != nullptr;
  const fs::path first = full ? fs::absolute(given) : desktop->folder().write("crate.obj", kCrate);
  const fs::path second = full ? fs::absolute(other) : desktop->folder().write("second crate.obj", kCrate);
  Image8 badge({256, 128});
  for (int i = 0; i < 256 * 128; ++i) {
    const float radius = length(vec2(i % 256 - 128, 2 * (i / 256 - 64))) / 128;
    if (radius < 1)
      badge.pixels[i] = radius > 0.8F && radius < 0.88F ? Rgba8{255, 255, 255, 255} : Rgba8{10, 170, 60, 255};
  }
  io::write_image(folder() / "badge.png", badge);
  device = full ? "auto" : "cpu";
  quality = full ? Words{} : Words{"--spp", "4"};
  ASSERT_NO_FATAL_FAILURE(start({first}, full ? ivec2(1920, 1080) : ivec2(800, 680)));
  const vec2 room(window_size.x - kPanelEnd, window_size.y);
  const auto in_picture = [&](float x, float y) { return ivec2(kPanelEnd + x * room.x, y * room.y); };
  const auto corner_is = [&](int least, int most) {
    const ivec2 at = in_picture(0.98F, 0.14F);
    return eventually(
        [&] { return glm::clamp<int>(screen().at(at.x, at.y).g, least, most) == screen().at(at.x, at.y).g; },
        kGlance);
  };
  ASSERT_TRUE(corner_is(215, 240));
  keep_screen("shot-0-start");

  // A file with variants has a row more above them.
  const int tabs = screen().at(30, 99).r > 200 ? 99 : 131;
  click(kWhiteBelowTheTabs + ivec2(0, tabs));
  ASSERT_TRUE(corner_is(255, 255));
  drop({second});
  ASSERT_TRUE(shows_a_dialog());
  xdotool({"key", "Return"});
  // The panel turns to the page of objects once the model is there, and selected.
  ASSERT_TRUE(eventually([&] { return screen().at(92, tabs).r > 200; }, kGlance));
  xdotool({"key", "n", "sleep", "0.5"});
  keep_screen("shot-1-two");
  drop_at({folder() / "badge.png"}, full ? in_picture(0.24F, 0.32F) : in_picture(0.28F, 0.5F));
  ASSERT_TRUE(eventually([&] { return green_pixels(screen()) > 200; }, kGlance));
  keep_screen("shot-2-label");
  for (int light = 0; light < 2; ++light) {
    click(kAddLight);
    xdotool({"sleep", "1"});
  }
  keep_screen("shot-3-softboxes");

  const ivec2 from = in_picture(0.5F, 0.85F);
  xdotool({"key",
           "Escape",
           "key",
           "v",
           "sleep",
           "0.3",
           "mousemove",
           std::to_string(from.x),
           std::to_string(from.y),
           "sleep",
           "0.2",
           "mousedown",
           "1",
           "sleep",
           "0.2",
           "mousemove_relative",
           full ? "200" : "90",
           "0",
           "sleep",
           "0.2",
           "mouseup",
           "1",
           "sleep",
           "0.6",
           "key",
           "v"});
  keep_screen("shot-4-views");
  open_dialog("ctrl+e");
  if (!full) {
    for (const char* words : {"\t", "160\t", "120"}) type(words);
  }
  click({kAllViewsColumn, window_size.y / 2 - 3});
  keep_screen("shot-5-export");
  xdotool({"key", "Return"});
  const auto output = [&](const char* view) {
    return folder() / (first.stem().string() + "-" + view + ".png");
  };
  ASSERT_TRUE(eventually([&] { return fs::exists(output("View 2")); }, kGlance));
  ASSERT_TRUE(shows_a_dialog(false));
  keep_screen("shot-6-done");
  EXPECT_EQ(quit()["error"], "");

  for (const char* view : {"View 1", "View 2"}) {
    if (const char* place = std::getenv("LUCIDA_SCREENS"))
      fs::copy(output(view), place, fs::copy_options::overwrite_existing);
    const Image8 picture = read_image(output(view));
    EXPECT_EQ(picture.at(0, 0), (Rgba8{255, 255, 255, 255}));
    EXPECT_GT(green_pixels(picture), 10);
  }
  EXPECT_GT(mean_difference(read_image(output("View 1")), read_image(output("View 2"))), 1);
  const nlohmann::json project = nlohmann::json::parse(io::read_settings(output("View 1")).value());
  EXPECT_EQ(project.at("models").size(), 2U);
  const auto is_softbox = [](const nlohmann::json& node) {
    return node.contains("light") && node["light"]["kind"] == "rectangle";
  };
  EXPECT_EQ(std::ranges::count_if(project.at("added"), is_softbox), 2);
}

TEST_F(ViewerWindow, ALoneModelStartsWithTheProductLook) {
  desktop->folder().write("crate.obj", kCrate);
  quality = {"--spp", "2", "--denoise", "off"};
  ASSERT_NO_FATAL_FAILURE(start({"crate.obj"}));
  const Image8 expected = rendered("crate.obj", {"--look", "product"});
  ASSERT_TRUE(eventually(
      [&] {
        return xdotool({"key", "p", "key", "Home", "sleep", "1"}), mean_difference(screen(), expected) < 0.5;
      },
      kGlance));
  EXPECT_EQ(quit()["unsaved"], false);
}

/// Every seventh, or with LUCIDA_SCREENS all. The whole scenes bring their own cameras.
std::vector<fs::path> real_models() {
  std::set<fs::path> all;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(data_folder())) {
    const fs::path& path = entry.path();
    const std::set<std::string> kinds = {".gltf", ".glb", ".obj", ".ply", ".stl"};
    const bool whole_scene =
        path.extension() == ".gltf" && path.parent_path().parent_path().filename() == "scenes";
    if (kinds.contains(extension_of(path)) && !whole_scene) all.insert(path);
  }
  std::vector<fs::path> some;
  int count = 0;
  for (const fs::path& path : all) {
    if (count++ % 7 == 0 || std::getenv("LUCIDA_SCREENS") != nullptr) some.push_back(path);
  }
  return some;
}

/// Something spans most of the picture, on a light background that is clear along the top.
bool is_product_shot(const Image8& seen) {
  Bounds model;
  for (int y = 0; y < seen.size.y; ++y) {
    for (int x = 0; x < seen.size.x; ++x) {
      const Rgba8 p = seen.at(x, y);
      const Rgba8 edge = seen.at(0, y);
      if (length(vec3(p.r - edge.r, p.g - edge.g, p.b - edge.b)) > 16)
        model.grow(vec3(vec2(x, y) / vec2(seen.size), 0));
    }
  }
  return std::abs(seen.at(0, 0).g - 227) < 3 && model.lo.y > 0.05F && max_component(model.extent()) > 0.7F;
}

TEST_F(ViewerWindow, RealModelsOpenAsProductShots) {
  LUCIDA_SKIP_WITHOUT_DATA();
  device = "auto";
  quality = {"--spp", "2"};
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}));
  xdotool({"key", "h"});
  int number = 0;
  for (const fs::path& model : real_models()) {
    number == 0 ? open(model) : drop_to_open(model);
    ASSERT_TRUE(titled(model.filename()));
    EXPECT_TRUE(eventually([this] { return is_product_shot(screen()); }, kGlance)) << model;
    keep_screen("model-" + std::to_string(number++));
  }
  EXPECT_EQ(quit()["error"], "");
}

TEST_F(ViewerWindow, APictureThatIsDroppedBesideTheModelGoesBehindIt) {
  desktop->folder().write("crate.obj", kCrate);
  io::write_image(folder() / "plate.png", Image8({8, 8}, {200, 30, 90, 255}));
  ASSERT_NO_FATAL_FAILURE(start({"crate.obj"}, {800, 680}));
  const auto is_behind = [this] {
    drop_at({folder() / "plate.png"}, {780, 100});
    xdotool({"sleep", "1"});
    return screen().at(790, 110) == Rgba8{200, 30, 90, 255};
  };
  EXPECT_TRUE(eventually(is_behind, kGlance));
}

TEST_F(ViewerWindow, AClickPutsAHighlightThere) {
  const std::string ball = desktop->folder().write("ball.lucida", R"({"lucida": 2, "source": "roof.obj",
    "params": {"env.source": "none", "camera.eye": [0, 0, 8], "camera.target": [0, 0, 0]},
    "nodes": [{"path": "roof/roof", "own": {"metallic": 1, "roughness": 0.1}}]})");
  desktop->folder().write(
      "roof.obj", "v -2 -2 -1\nv 0 -2 0\nv 2 -2 -1\nv -2 2 -1\nv 0 2 0\nv 2 2 -1\nf 1 2 5 4\nf 2 3 6 5\n");
  ASSERT_NO_FATAL_FAILURE(start({ball}, {800, 500}));
  ASSERT_TRUE(titled("ball.lucida"));
  constexpr ivec2 kLeft{520, 260};
  constexpr ivec2 kRight{670, 300};
  const auto shines_only = [this](ivec2 lit, ivec2 dark) {
    xdotool({"key", "5"});
    click(lit);
    xdotool({"sleep", "1"});
    const Image8 seen = screen();
    return seen.at(lit.x, lit.y - 25).b > 150 && seen.at(dark.x, dark.y - 25).b < 60;
  };
  EXPECT_TRUE(eventually([&] { return shines_only(kLeft, kRight); }, kGlance));
  keep_screen("highlight");
  EXPECT_TRUE(eventually([&] { return shines_only(kRight, kLeft); }, kGlance));
}

TEST_F(ViewerWindow, AClosedRoomOffersALightAndADimOneAdapts) {
  desktop->folder().write("room.obj", kCrate);
  ASSERT_NO_FATAL_FAILURE(start({"room.obj", "--eye", "0,0,0.9", "--target", "0,0,0"}, {800, 500}));
  const auto is_lit = [this] { return eventually([&] { return screen().at(700, 420).g > 60; }, kGlance); };
  ASSERT_TRUE(shows_a_dialog());
  keep_screen("dark-room");
  click({490, 265});
  EXPECT_TRUE(is_lit());
  quit();

  const std::string dim =
      desktop->folder().write("dim.obj", std::string(kCrate.substr(0, kCrate.rfind("f 2 4"))));
  ASSERT_NO_FATAL_FAILURE(
      start({dim, "--eye", "0,0,0.9", "--target", "0,0,0", "--env", "0.01,0.01,0.01"}, {800, 500}));
  EXPECT_TRUE(is_lit());
  EXPECT_EQ(quit()["unsaved"], false);
}

}  // namespace
}  // namespace lucida::viewer
