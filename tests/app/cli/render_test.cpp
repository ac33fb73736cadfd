#include <set>

#include "app/image/image_io.h"
#include "kernels/core/color.h"
#include "tests/app/cli/program.h"

namespace lucida::test {
namespace {

using RenderCommand = Program;

/// Batches follow the clock, and the mean is rounded once a batch.
bool same_but_for_rounding(const ImageF& a, const ImageF& b) {
  return std::ranges::equal(a.pixels, b.pixels,
                            [](vec4 x, vec4 y) { return length(x - y) <= 1e-4F * length(x); });
}

TEST_F(RenderCommand, AFlatSurfaceUnderAConstantSkyShowsItsAlbedo) {
  folder.write("my square.obj", kSquareObj);
  const auto json = report(
      "render 'my square.obj' -o a.pfm --size 24x16 --spp 64 --eye -0.1,0,1 --target -0.1,0,0 --fov 30 "
      "--clay 0.5 --env 1,2,4 --max-bounces 1 --device cpu --denoise off");
  EXPECT_EQ(json.at("device"), "cpu");
  EXPECT_EQ(json.at("width"), 24);
  EXPECT_EQ(json.at("height"), 16);
  EXPECT_EQ(json.at("spp"), 64);
  EXPECT_EQ(json.at("triangles"), 2);
  EXPECT_EQ(json.at("nonfinite_samples"), 0);
  EXPECT_GE(json.at("rays"), 2 * 24 * 16 * 64);
  EXPECT_TRUE(json.at("warnings").empty());
  for (const char* time : {"load_ms", "build_ms", "render_ms"}) EXPECT_GT(json.at(time), 0) << time;
  const double expected[] = {0.5, 1, 2};
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(json.at("mean").at(i), expected[i], 0.02 * expected[i]);
}

TEST_F(RenderCommand, FloatFilesHoldRadianceAndTheOthersWhatTheViewerShows) {
  folder.write("square.obj", kSquareObj);
  report(
      "render -o a.exr -o a.PFM -o a.png -o a.jpg square.obj --size 8x4 --spp 1 --eye 0,0,1 --target 0,0,2 "
      "--env 0.25,0.25,0.25 --set view.exposure=1 --set view.tone_map=linear");
  for (const char* name : {"a.exr", "a.PFM"}) {
    const ImageF image = read_float_image(folder.path() / name);
    ASSERT_EQ(image.size, ivec2(8, 4));
    EXPECT_FLOAT_EQ(image.at(3, 2).y, 0.25F) << name;
  }
  for (const char* name : {"a.png", "a.jpg"}) {
    EXPECT_NEAR(read_image(folder.path() / name).at(3, 2).g, 255 * linear_to_srgb(0.5F), 2) << name;
  }
}

TEST_F(RenderCommand, TheSeedDecidesThePicture) {
  const auto picture = [this](const std::string& options) {
    report("render builtin:cornell -o a.pfm --size 16x16 --spp 4 --device cpu " + options);
    return read_float_image(folder.path() / "a.pfm");
  };
  EXPECT_TRUE(same_but_for_rounding(picture("--seed 1"), picture("--seed 2 --set render.seed=1")));
  EXPECT_FALSE(same_but_for_rounding(picture("--seed 1"), picture("--set render.seed=1 --seed 2")));
}

TEST_F(RenderCommand, ATimeLimitEndsOnAWholeSample) {
  const std::string command = "render builtin:cornell --size 48x48 --device cpu ";
  const int spp = report(command + "-o timed.pfm --seconds 0.05").at("spp");
  report(command + "-o counted.pfm --spp " + std::to_string(spp));
  EXPECT_TRUE(same_but_for_rounding(read_float_image(folder.path() / "timed.pfm"),
                                    read_float_image(folder.path() / "counted.pfm")));
}

TEST_F(RenderCommand, StopsAtTheFirstOfTheLimitsThatWereGiven) {
  const std::string command = "render builtin:cornell -o a.pfm --size 1x1 --max-bounces 0 --device cpu ";
  EXPECT_EQ(report(command + "--seconds 1000 --spp 3").at("spp"), 3);
  EXPECT_EQ(report(command + "--seconds 1e-9 --spp 3").at("spp"), 1);
  const int by_default = report(command).at("spp");
  EXPECT_GT(report(command + "--seconds 2").at("spp"), by_default);
}

TEST_F(RenderCommand, ShowsProgressOnStderrOnceItTakesAWhile) {
  const std::string command = "render builtin:cornell -o a.pfm --size 8x8 --json ";
  EXPECT_EQ(run(command + "--spp 1").err, "");
  const Outcome slow = run(command + "--seconds 2.5");
  EXPECT_NE(slow.err.find(" left\n"), std::string::npos) << slow.err;
  EXPECT_TRUE(nlohmann::json::accept(slow.out));
}

TEST_F(RenderCommand, EveryBuiltInSceneAndPictureDemoGivesAPicture) {
  const auto list = report("list");
  std::vector<std::string> subjects = list.at("scenes");
  for (const auto& demo : list.at("demos")) {
    const std::string option = "--demo " + demo.at("name").get<std::string>();
    if (demo.at("picture")) {
      subjects.push_back(option);
    } else {
      expect_failure("render -o a.pfm " + option, 2, "no picture");
    }
  }
  for (const std::string& subject : subjects) {
    SCOPED_TRACE(subject);
    EXPECT_EQ(report("render -o a.pfm --size 64x48 --spp 2 " + subject).at("nonfinite_samples"), 0);
    std::set<float> shades;
    const ImageF image = read_float_image(folder.path() / "a.pfm");
    for (const vec4& pixel : image.pixels) shades.insert(luminance(pixel));
    EXPECT_GT(shades.size(), 1U);
  }
}

TEST_F(RenderCommand, NoticesABadOutputBeforeItLoadsOrWritesAnything) {
  folder.write("old.png", "old");
  folder.write("folder.png/file", "");
  const std::string command = "render missing.obj -o old.png -o ";
  expect_failure(command + "nowhere/a.png", 1, "nowhere/a.png");
  expect_failure(command + "old.png/a.png", 1, "old.png/a.png");
  expect_failure(command + "folder.png", 1, "folder.png");
  expect_failure(command + "a.gif", 2, "a.gif");
  expect_failure(command + "new.png", 1, "missing.obj");
  EXPECT_EQ(read("old.png"), "old");
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
    names.insert(entry.path().filename());
  EXPECT_EQ(names, (std::set<std::string>{"folder.png", "old.png", "stderr", "stdout"}));
}

TEST_F(RenderCommand, DoesNotOverwriteItsOwnEnvironment) {
  folder.write("sky.exr", "precious");
  expect_failure("render -o sky.exr --env ./sky.exr", 1, "environment");
  EXPECT_EQ(read("sky.exr"), "precious");
}

}  // namespace
}  // namespace lucida::test
