#include <set>

#include "app/io/image/image_io.h"
#include "kernels/core/color.h"
#include "tests/app/cli/program.h"
#include "tests/support/read_image.h"

namespace lucida::test {
namespace {

using RenderCommand = Program;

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
    const ImageF image = io::read_float_image(folder.path() / name);
    ASSERT_EQ(image.size, ivec2(8, 4));
    EXPECT_FLOAT_EQ(image.at(3, 2).y, 0.25F) << name;
  }
  for (const char* name : {"a.png", "a.jpg"}) {
    EXPECT_NEAR(read_image(folder.path() / name).at(3, 2).g, 255 * linear_to_srgb(0.5F), 2) << name;
  }
}

TEST_F(RenderCommand, TheSeedDecidesThePicture) {
  const auto seeded = [this](const std::string& options) {
    report("render builtin:cornell -o a.pfm --size 16x16 --spp 4 --device cpu " + options);
    return io::read_float_image(folder.path() / "a.pfm");
  };
  EXPECT_TRUE(same_but_for_rounding(seeded("--seed 1"), seeded("--seed 2 --set render.seed=1")));
  EXPECT_FALSE(same_but_for_rounding(seeded("--seed 1"), seeded("--set render.seed=1 --seed 2")));
}

TEST_F(RenderCommand, ATimeLimitEndsOnAWholeSample) {
  const std::string command = "render builtin:cornell --size 48x48 --device cpu ";
  const int spp = report(command + "-o timed.pfm --seconds 0.05").at("spp");
  report(command + "-o counted.pfm --spp " + std::to_string(spp));
  EXPECT_TRUE(same_but_for_rounding(io::read_float_image(folder.path() / "timed.pfm"),
                                    io::read_float_image(folder.path() / "counted.pfm")));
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
    const ImageF image = io::read_float_image(folder.path() / "a.pfm");
    for (const vec4& pixel : image.pixels) shades.insert(luminance(pixel));
    EXPECT_GT(shades.size(), 1U);
  }
}

TEST_F(RenderCommand, DemosThatTheCpuCannotRunAreListedApart) {
  const auto demos = report("list").at("gpu_demos");
  ASSERT_EQ(demos.size(), 1U);
  EXPECT_EQ(demos[0].at("name"), "picture");
  expect_failure("render -o a.pfm --device cpu --demo picture", 1, "needs a CUDA GPU");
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
  EXPECT_EQ(files(), (std::set<std::string>{"folder.png", "old.png"}));
}

TEST_F(RenderCommand, NoticesABadFrameBeforeItRendersTheFirst) {
  folder.write("turn_0002.png/file", "");
  expect_failure("render builtin:cornell --turntable 4 -o turn.png", 1, "turn_0002.png");
  EXPECT_EQ(files(), std::set<std::string>{"turn_0002.png"});
}

TEST_F(RenderCommand, AFolderThatTakesNoFilesIsNoticedBeforeLoading) {
  expect_failure("render missing.obj -o /proc/a.png", 1, "cannot write /proc/a.png");
}

TEST_F(RenderCommand, AReadOnlyFolderOrFileIsNoticedBeforeLoading) {
  if (geteuid() == 0) GTEST_SKIP() << "permissions do not bind root";
  const std::filesystem::path locked = folder.write("locked/old.png", "old").parent_path();
  std::filesystem::permissions(folder.write("kept.png", "old"), std::filesystem::perms::owner_read);
  std::filesystem::permissions(locked, std::filesystem::perms::owner_write,
                               std::filesystem::perm_options::remove);
  for (const char* name : {"locked/old.png", "locked/new.png", "kept.png"})
    expect_failure(std::string("render missing.obj -o ") + name, 1, "Permission denied");
  std::filesystem::permissions(locked, std::filesystem::perms::owner_all);
}

TEST_F(RenderCommand, RunningOutOfRoomChangesNoFile) {
  folder.write("small.jpg", "old");
  folder.write("large.pfm", "old");
  limits = "ulimit -f 16;";  // blocks of 512 or 1024 bytes: the JPEG fits, and 48 KB of floats do not
  const std::string command = "render builtin:cornell --size 64x64 --spp 1 --device cpu -o small.jpg ";
  expect_failure(command + "-o large.pfm", 1, "cannot write large.pfm: File too large");
  expect_failure(command + "--checkpoint state", 1, "cannot write state: File too large");
  EXPECT_EQ(read("small.jpg") + read("large.pfm"), "oldold");
  EXPECT_EQ(files(), (std::set<std::string>{"large.pfm", "small.jpg"}));
}

TEST_F(RenderCommand, RunningOutOfMemorySaysWhatToDo) {
  folder.write("faults/memory-cpu", "");
  limits = "export LUCIDA_FAULTS=faults;";
  expect_failure("render builtin:cornell --device cpu --size 8x8 --spp 1 -o a.png", 1, "smaller --size");
}

TEST_F(RenderCommand, OverwritesNoInputByAnyName) {
  folder.write("square.obj", std::string("mtllib square.mtl\nusemtl paper\nvt 0 0\n") + kSquareObj);
  folder.write("square.mtl", "newmtl paper\nmap_Kd paper.png\n");
  io::write_image(folder.path() / "paper.png", Image8({1, 1}, {1, 2, 3, 255}));
  io::write_image(folder.path() / "sky_1.exr", ImageF({2, 1}, vec4(1)));
  std::filesystem::create_symlink("paper.png", folder.path() / "link.png");
  report("render square.obj --env sky_1.exr --size 2x2 --spp 1 -o shot.png");
  const auto contents = [this] {
    return read("paper.png") + read("sky_1.exr") + read("shot.png") + read("square.mtl");
  };
  const std::string before = contents();
  for (const char* options : {"-o shot.png", "-o ./sky_1.exr", "-o paper.png", "-o link.png",
                              "--turntable 2 -o 'sky_#.exr'", "-o a.png --checkpoint square.mtl"}) {
    expect_failure(std::string("render shot.png ") + options, 1, "one of the inputs");
  }
  expect_failure("render shot.png -o a.png --checkpoint ./a.png", 2, "both");
  EXPECT_EQ(contents(), before);
}

}  // namespace
}  // namespace lucida::test
