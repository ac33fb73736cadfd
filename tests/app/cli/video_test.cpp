// Videos from `lucida render`, decoded and held against the same frames as PNG files.
#include "tests/support/video.h"

#include <csignal>

#include "kernels/core/format.h"
#include "tests/app/cli/program.h"
#include "tests/support/eventually.h"
#include "tests/support/read_image.h"

namespace lucida::test {
namespace {

class Video : public Program {
 protected:
  void SetUp() override {
    LUCIDA_SKIP_WITHOUT_FFMPEG();
    folder.write("flag.obj", "v 0.2 -1 0\nv 1.8 -1 0\nv 1.8 1 0\nv 0.2 1 0\nf 1 2 3 4\n");
  }

  static std::string turning(const std::string& options) {
    return "render flag.obj --device cpu --eye 0,0,6 --target 0,0,0 --spp 8 --turntable 5 " + options;
  }

  Image8 png(int frame) const { return read_image(folder.path() / formatted("a{}.png", frame)); }

  /// The program's ffmpeg is from now on this shell script.
  void stand_in(const std::string& script) {
    permissions(tools.write("ffmpeg", "#!/bin/sh\n" + script + "\n"), std::filesystem::perms::owner_all);
    limits = "PATH='" + tools.path().string() + "':$PATH;";
  }

  TempFolder tools;
};

glm::ivec4 levels_apart(Rgba8 a, Rgba8 b) {
  return abs(glm::ivec4(a.r - b.r, a.g - b.g, a.b - b.b, a.a - b.a));
}

TEST_F(Video, HoldsTheFramesInTheColoursThatItIsTaggedWith) {
  // The matrix of BT.601 in place of BT.709's moves these by 10 to 40 levels.
  for (const std::string sky : {"0.9,0.02,0.02", "0.02,0.8,0.05", "9,9,9"}) {
    const auto json = report(turning(
        "--size 96x64 --tone-map linear --fps 12.5 -o a.mp4 -o a.webm -o a.gif -o 'a#.png' --env " + sky));
    EXPECT_EQ(json.at("outputs").size(), 8U);
    for (const std::string name : {"a.mp4", "a.webm", "a.gif"}) {
      SCOPED_TRACE(formatted("{} under {}", name, sky));
      const std::vector<Image8> frames = video_frames(folder.path() / name);
      ASSERT_EQ(frames.size(), 5U);
      for (int frame = 0; frame < 5; ++frame) {
        const Image8 wanted = png(frame);
        ASSERT_EQ(frames[frame].size, wanted.size);
        EXPECT_TRUE(all(lessThanEqual(levels_apart(frames[frame].at(2, 2), wanted.at(2, 2)),
                                      glm::ivec4(sky == "9,9,9" ? 0 : 3))));
        glm::ivec4 sum(0);
        for (std::size_t i = 0; i < wanted.pixels.size(); ++i)
          sum += levels_apart(frames[frame].pixels[i], wanted.pixels[i]);
        EXPECT_LT((sum.x + sum.y + sum.z) / (3.0 * 96 * 64), 2);
      }
    }
  }
  for (const char* name : {"a.mp4", "a.webm"}) {
    const nlohmann::json stream = video_stream(folder.path() / name);
    EXPECT_EQ(stream.at("pix_fmt"), "yuv420p");
    EXPECT_EQ(stream.at("r_frame_rate"), "25/2");
    EXPECT_EQ(stream.at("color_space"), "bt709");
    EXPECT_EQ(stream.at("color_primaries"), "bt709");
    EXPECT_EQ(stream.at("color_transfer"), "iec61966-2-1");
    EXPECT_EQ(stream.at("color_range"), "tv");
  }
  EXPECT_LT(read("a.mp4").find("moov"), read("a.mp4").find("mdat"));  // it plays while it downloads
}

TEST_F(Video, TakesOddSizesAndTransparency) {
  const auto json = report(turning("--size 65x47 --transparent -o a.mp4 -o a.webm -o a.gif -o 'a#.png'"));
  EXPECT_EQ(json.at("warnings").size(), 2U);
  const Image8 opaque = video_frames(folder.path() / "a.mp4").at(0);
  ASSERT_EQ(opaque.size, ivec2(66, 48));
  EXPECT_EQ(opaque.at(65, 47), (Rgba8{255, 255, 255, 255}));
  for (const char* name : {"a.webm", "a.gif"}) {
    const std::vector<Image8> frames = video_frames(folder.path() / name);
    ASSERT_EQ(frames.size(), 5U);
    for (int frame = 0; frame < 5; ++frame) {
      const Image8 wanted = png(frame);
      ASSERT_EQ(frames[frame].size, wanted.size);
      // Nothing is left of the frame before.
      for (std::size_t i = 0; i < wanted.pixels.size(); ++i) {
        const int most = wanted.pixels[i].a % 255 == 0 ? 40 : 128;
        ASSERT_LE(levels_apart(frames[frame].pixels[i], wanted.pixels[i]).w, most) << name << frame;
      }
    }
  }
  report(turning("--size 1x1 -o a.mp4 -o a.webm -o a.gif"));
}

TEST_F(Video, AGifKeepsAWhiteBackgroundWhiteBesideASoftShadow) {
  report(turning("--size 96x64 --look product --background 1,1,1 --eye 0,3,6 -o a.gif -o 'a#.png'"));
  const Image8 frame = video_frames(folder.path() / "a.gif").at(1);
  const Image8 wanted = png(1);
  constexpr Rgba8 kWhite{255, 255, 255, 255};
  EXPECT_GT(std::ranges::count(wanted.pixels, kWhite), 1000);
  EXPECT_GE(std::ranges::count(frame.pixels, kWhite), std::ranges::count(wanted.pixels, kWhite));
}

TEST_F(Video, AnyNameIsJustAName) {
  const std::string name = "-i a:b %03d #1 $(x) \"caf\xc3\xa9\".MP4";
  report(turning("--size 16x16 --frames 1:3 '--output=" + name + "'"));
  EXPECT_EQ(files(), (std::set<std::string>{"flag.obj", name}));
  std::filesystem::rename(folder.path() / name, folder.path() / "a.mp4");
  EXPECT_EQ(video_frames(folder.path() / "a.mp4").size(), 2U);
}

TEST_F(Video, WhatCannotWorkIsSaidBeforeTheModelIsRead) {
  const std::string command = "render missing.obj -o a.mp4 ";
  expect_failure(command, 2, "--turntable");
  expect_failure(command + "--turntable 4 --checkpoint state", 2, "cannot be resumed");
  expect_failure(command + "--turntable 4 --fps 60 -o a.gif", 2, "at most 50");
  expect_failure(command + "--turntable 4 -o a.avi", 2, ".webm");
  expect_failure(command + "--turntable 4 -o nowhere/a.webm", 1, "its folder does not exist");
  expect_failure(turning("--turntable 1000000 --size 8192x8192 -o a.gif"), 2, "GiB of memory");
  stand_in("echo ' V..... libx264rgb'");
  expect_failure(command + "--turntable 4", 1, "lacks the encoder libx264");
  std::filesystem::remove(tools.path() / "ffmpeg");
  std::filesystem::create_symlink("/usr/bin/env", tools.path() / "env");
  limits = "PATH='" + tools.path().string() + "';";
  expect_failure(command + "--turntable 4", 1, "needs the program ffmpeg");
  EXPECT_EQ(files(), std::set<std::string>{"flag.obj"});
}

TEST_F(Video, AFailureKeepsTheOlderFile) {
  folder.write("a.mp4", "older");
  // Unlike expect_failure(), it allows the progress bar of a slow machine.
  const auto expect_stop = [this](const std::string& arguments, const std::string& cause) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err;
  };
  const std::string command = turning("--size 400x300 --spp 1 -o a.mp4");
  const std::string has_encoder = "case \"$*\" in *-encoders) echo ' libx264 '; exit;; esac; ";
  for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
           {"echo half; echo 'No such filter' >&2; exit 1", "a.mp4: ffmpeg failed: No such filter"},
           {"echo half; exit 0", "before the video was whole"},
           {"cat >/dev/null", "before the video was whole"},
           {"cat >/dev/null; echo half; exit 3", "status 3"},
           {"kill -9 $$", "signal 9"}}) {
    stand_in(has_encoder + script);
    expect_stop(command, cause);
  }
  limits = "ulimit -f 60;";  // 30 kB: room for ffmpeg's list of encoders
  expect_stop("render builtin:cornell --size 200x200 --spp 1 --turntable 12 --eye 0,1,0.5 -o a.mp4", "a.mp4");
  EXPECT_EQ(read("a.mp4"), "older");
  EXPECT_EQ(files(), (std::set<std::string>{"flag.obj", "a.mp4"}));
}

TEST_F(Video, StoppingKeepsTheOlderFileAndLeavesNoOther) {
  folder.write("a.webm", "older");
  for (const auto& [number, status] : {std::pair{SIGINT, 130}, {SIGTERM, 143}, {SIGKILL, -SIGKILL}}) {
    const pid_t process = start(turning("--size 32x32 --turntable 5000 --spp 64 -o a.webm -o 'frames#.png'"));
    EXPECT_TRUE(eventually([this] { return files().contains("frames3.png"); }));
    kill(process, number);
    EXPECT_EQ(wait_for(process).status, status);
    EXPECT_EQ(read("a.webm"), "older");
    for (const std::string& name : files()) {
      if (name.starts_with("frames")) std::filesystem::remove(folder.path() / name);
    }
    if (number != SIGKILL) {
      EXPECT_EQ(files(), (std::set<std::string>{"flag.obj", "a.webm"}));
    }
  }
}

TEST_F(Video, KeepsTheLightsStillUnlessItIsToldOtherwise) {
  folder.write("lit.lucida", R"({"lucida": 2, "source": "flag.obj", "params": {"env.source": "none",
    "view.auto_exposure": false, "camera.eye": [1, 0, 6], "camera.target": [1, 0, 0]},
    "added": [{"light": {"kind": "sun", "direction": [0, 0, -1]}}]})");
  const auto sixth_of_a_turn = [this](const std::string& options) {
    report("render lit.lucida --size 16x16 --spp 16 --turntable 6 --frames 0:2 -o 'a#.exr' " + options);
    return picture("a1.exr").at(8, 8).x / picture("a0.exr").at(8, 8).x;
  };
  EXPECT_NEAR(sixth_of_a_turn(""), 1, 0.05);
  EXPECT_NEAR(sixth_of_a_turn("-o a.mp4 --turntable-lights turn"), 1, 0.05);
  EXPECT_NEAR(sixth_of_a_turn("-o a.mp4"), 0.5, 0.05);
  EXPECT_NEAR(sixth_of_a_turn("--look product --set ground.mode=off"), 0.5, 0.05);
  EXPECT_NEAR(sixth_of_a_turn("--turntable-lights still"), 0.5, 0.05);
  report("render a1.exr -o again.exr");
  EXPECT_TRUE(same_but_for_rounding(picture("again.exr"), picture("a1.exr")));
}

}  // namespace
}  // namespace lucida::test
