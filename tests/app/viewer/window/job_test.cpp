// The job that the viewer is laid out for: drop in a model, light it, change a material, focus, and export.
//
// It is small enough for two cores, unless LUCIDA_JOB_MODEL names a model: then it runs on the best device in
// a 1920x1080 window, changes none of the export's defaults, and prints how long it took.
#include <iostream>

#include "app/io/image/image_io.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/read_image.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;
using namespace test;

// Places in the panel, in pixels at the usual text size.
constexpr int kPanelWidth = 390;
constexpr ivec2 kDarkLook{116, 136};
constexpr ivec2 kFocusTool{kPanelWidth + 203, 47};
constexpr int kValueColumn = 200;
constexpr int kRowHeight = 27;
constexpr ivec2 kGoldSample{55, 270};

constexpr std::string_view kGem = R"(o gem
v 0 1 0
v 0 -1 0
v 1 0 0
v 0 0 -1
v -1 0 0
v 0 0 1
f 1 3 4
f 1 4 5
f 1 5 6
f 1 6 3
f 2 4 3
f 2 5 4
f 2 6 5
f 2 3 6
)";

/// The top of the colour's swatch: the first wide light patch in the panel's column of values.
std::optional<int> swatch_top(const Image8& seen) {
  for (int y = 200; y < seen.size.y; ++y) {
    int run = 0;
    while (run < 100 && seen.at(kValueColumn + run, y) == seen.at(kValueColumn, y)) ++run;
    if (run == 100 && seen.at(kValueColumn, y).r > 140) return y;
  }
  return std::nullopt;
}

TEST_F(ViewerWindow, DoesTheOneMinuteJob) {
  const char* given = std::getenv("LUCIDA_JOB_MODEL");
  const bool full = given != nullptr;
  const fs::path model = full ? fs::absolute(given) : desktop->folder().write("gem.obj", kGem);
  device = full ? "auto" : "cpu";
  quality = full ? Words{} : Words{"--spp", "4"};
  ASSERT_NO_FATAL_FAILURE(
      start(full ? Words{} : Words{"--demo", "bitmap"}, full ? ivec2(1920, 1080) : ivec2(800, 680)));
  keep_screen("job-0-start");
  const ivec2 middle((kPanelWidth + window_size.x) / 2, window_size.y / 2);
  const Stopwatch clock;

  drop({model});
  ASSERT_TRUE(titled(model.filename()));
  click(kDarkLook);
  ASSERT_TRUE(titled(model.filename().string() + "*"));
  keep_screen("job-1-lit");

  click(middle);
  std::optional<int> swatch;
  ASSERT_TRUE(eventually([&] { return (swatch = swatch_top(screen())).has_value(); }, kGlance));
  click({kValueColumn, *swatch - kRowHeight + 10});
  ASSERT_TRUE(shows_a_dialog());
  click(kGoldSample);
  keep_screen("job-2-library");
  xdotool({"key", "Escape"});
  ASSERT_TRUE(shows_a_dialog(false));

  click(kFocusTool);
  click(middle + ivec2(-20, 20));
  keep_screen("job-3-focused");

  open_dialog("ctrl+e");
  if (!full) {
    for (const char* words : {"\t", "160\t", "90"}) type(words);
  }
  keep_screen("job-4-export");
  xdotool({"key", "Return"});
  keep_screen("job-5-exporting");
  const fs::path output = folder() / model.filename().replace_extension(".png");
  ASSERT_TRUE(eventually([&] { return fs::exists(output); }, kGlance));
  if (full) std::cout << formatted("From the drop to the file: {:.1f} s\n", clock.ms() / 1000);
  ASSERT_TRUE(shows_a_dialog(false));
  keep_screen("job-6-done");
  if (const char* place = std::getenv("LUCIDA_SCREENS"))
    fs::copy(output, place, fs::copy_options::overwrite_existing);
  EXPECT_EQ(quit()["error"], "");

  const Image8 picture = read_image(output);
  EXPECT_EQ(picture.size, full ? ivec2(3840, 2160) : ivec2(160, 90));
  const nlohmann::json settings = nlohmann::json::parse(io::read_settings(output).value());
  EXPECT_EQ(settings["params"]["scene.look"], "dark");
  EXPECT_GT(settings["params"]["camera.focus_distance"], 0);
  EXPECT_NE(settings["params"]["render.denoise"], "off");
  const Rgba8 gold = picture.at(picture.size.x / 2, picture.size.y / 2);
  EXPECT_GT(gold.r, gold.g);
  EXPECT_GT(gold.g, gold.b + 10);
}

}  // namespace
}  // namespace lucida::viewer
