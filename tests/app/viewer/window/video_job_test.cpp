// Videos and views from the export dialog.
//
// The turntable is small enough for two cores, unless LUCIDA_JOB_MODEL names a model: then it runs on the
// best device in a 1920x1080 window, changes none of the dialog's defaults, and prints how long it took.
#include <iostream>

#include "kernels/core/format.h"
#include "kernels/exec/timer.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/gltf.h"
#include "tests/support/read_image.h"
#include "tests/support/video.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;
using namespace test;

TEST_F(ViewerWindow, ExportsATurntableAsAVideo) {
  LUCIDA_SKIP_WITHOUT_FFMPEG();
  const char* given = std::getenv("LUCIDA_JOB_MODEL");
  const bool full = given != nullptr;
  const fs::path model = full ? fs::absolute(given) : desktop->folder().write("card.glb", Gltf().glb());
  device = full ? "auto" : "cpu";
  quality = full ? Words{} : Words{"--spp", "4"};
  ASSERT_NO_FATAL_FAILURE(start({model}, full ? ivec2(1920, 1080) : ivec2(800, 680)));
  keep_screen("video-0-start");

  open_dialog("ctrl+e");
  type("turn.mp4");
  if (!full) {
    for (const char* words : {"\t", "96\t", "64\t", "0.5"}) type(words);
  }
  keep_screen("video-1-export");
  const Stopwatch clock;
  xdotool({"key", "Return"});
  keep_screen("video-2-exporting");
  const fs::path output = folder() / "turn.mp4";
  ASSERT_TRUE(eventually([&] { return fs::exists(output); }, kGlance));
  if (full) std::cout << formatted("From Enter to the file: {:.1f} s\n", clock.ms() / 1000);
  ASSERT_TRUE(shows_a_dialog(false));
  keep_screen("video-3-done");
  if (const char* place = std::getenv("LUCIDA_SCREENS"))
    fs::copy(output, place, fs::copy_options::overwrite_existing);
  EXPECT_EQ(quit()["error"], "");

  const std::vector<Image8> frames = video_frames(output);
  ASSERT_EQ(frames.size(), full ? 240U : 12U);
  EXPECT_EQ(frames[0].size, full ? ivec2(1920, 1080) : ivec2(96, 64));
  // The model turns, and what is behind it stays.
  const Image8& side = frames[frames.size() / 4];
  EXPECT_GT(mean_difference(frames[0], side), 1);
  EXPECT_NEAR(frames[0].at(0, 0).g, side.at(0, 0).g, 2);
}

TEST_F(ViewerWindow, ExportsAllViewsAndATourOfThem) {
  LUCIDA_SKIP_WITHOUT_FFMPEG();
  constexpr ivec2 kAllViewsButton{390, 337};
  constexpr ivec2 kTourButton{400, 310};
  const std::string project =
      desktop->folder().write("shot.lucida", R"({"lucida": 2, "source": "builtin:cornell",
    "size": [32, 24], "views": [{"name": "a/b", "eye": [0, 1, 4], "target": [0, 1, 0]},
                                {"name": "Side", "eye": [1, 1, 3], "target": [0, 1, 0], "fov": 60}]})");
  ASSERT_NO_FATAL_FAILURE(start({project}, {800, 680}));
  open_dialog("ctrl+e");
  click(kAllViewsButton);
  keep_screen("views-export");
  xdotool({"key", "Return"});
  ASSERT_TRUE(eventually([this] { return fs::exists(folder() / "shot-Side.png"); }));
  ASSERT_TRUE(shows_a_dialog(false));
  keep_screen("views-done");
  const Image8 first = read_image(folder() / "shot-a_b.png");
  const Image8 last = read_image(folder() / "shot-Side.png");
  EXPECT_EQ(mean_difference(first, rendered(project, {"--view", "a/b"}, {32, 24})), 0);
  EXPECT_EQ(mean_difference(last, rendered(project, {"--view", "Side"}, {32, 24})), 0);

  open_dialog("ctrl+e");
  click(kTourButton);
  keep_screen("tour-export");
  xdotool({"key", "Return"});
  ASSERT_TRUE(eventually([this] { return fs::exists(folder() / "shot.mp4"); }));
  const std::vector<Image8> frames = video_frames(folder() / "shot.mp4");
  ASSERT_EQ(frames.size(), 72U);
  EXPECT_LT(mean_difference(frames.front(), first), mean_difference(frames.front(), last) / 2);
  EXPECT_LT(mean_difference(frames.back(), last), mean_difference(frames.back(), first) / 2);
}

TEST_F(ViewerWindow, SaysThatFfmpegIsMissing) {
  environment = {"PATH=" + folder().string()};
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}, {800, 680}));
  open_dialog("ctrl+e");
  type("turn.webm");
  xdotool({"key", "Return"});
  EXPECT_TRUE(shows_an_error());
  keep_screen("video-no-ffmpeg");
  EXPECT_FALSE(fs::exists(folder() / "turn.webm"));
}

}  // namespace
}  // namespace lucida::viewer
