// Renders that are interrupted, resumed, or split and merged, each against one plain run.
#include <csignal>

#include "app/io/image/exr.h"
#include "tests/app/cli/program.h"
#include "tests/support/eventually.h"

namespace lucida::test {
namespace {

std::string cornell() { return "render builtin:cornell --size 16x16 "; }

class LongRender : public Program {
 protected:
  /// Returns once it has saved the checkpoint "state", and so is in mid-render.
  pid_t start_endless(const std::string& options) const {
    const pid_t process = start(cornell() + "--spp 16000000 --json --checkpoint state " + options);
    EXPECT_TRUE(eventually([this] { return files().contains("state"); }));
    return process;
  }

  /// Goes on from "state" for a few more samples, to the picture of a run that never stopped.
  void expect_resumes(const std::string& options = "") const {
    const int saved =
        report(cornell() + options + " --spp 1 --checkpoint state -o resumed.exr").at("resumed_spp");
    EXPECT_GT(saved, 0);
    const std::string command = cornell() + options + " --spp " + std::to_string(saved + 5);
    const auto resumed = report(command + " --checkpoint state -o resumed.exr");
    const auto straight = report(command + " -o straight.exr");
    EXPECT_EQ(resumed.at("resumed_spp"), saved);
    EXPECT_EQ(resumed.at("rays"), straight.at("rays"));
    EXPECT_TRUE(same_but_for_rounding(picture("resumed.exr"), picture("straight.exr")));
  }
};

TEST_F(LongRender, CtrlCWritesThePictureSoFar) {
  const pid_t process = start_endless("-o a.exr");
  kill(process, SIGINT);
  const Outcome outcome = wait_for(process);
  EXPECT_EQ(outcome.status, 130);
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_TRUE(json.at("interrupted"));
  report(cornell() + "-o b.exr --spp " + json.at("spp").dump());
  EXPECT_TRUE(same_but_for_rounding(picture("a.exr"), picture("b.exr")));
  expect_resumes();
}

TEST_F(LongRender, ASecondCtrlCQuitsAtOnce) {
  const auto deferred = [this] { return read("stderr").find("Ctrl-C again") != std::string::npos; };
  // Before rendering starts the first one quits too, so each try waits longer.
  for (auto delay = std::chrono::milliseconds(200); !deferred(); delay *= 2) {
    ASSERT_LT(delay, std::chrono::seconds(60));
    // No path ends before its last bounce, so the first sample takes minutes.
    const pid_t process = start(
        "render builtin:cornell -o a.png --device cpu --size 4096x2048 --eye 0,1,0.5 --max-bounces 1024 "
        "--set render.roulette=off --set fog.density=1000 --set fog.albedo=1,1,1");
    std::this_thread::sleep_for(delay);
    int status = 0;
    EXPECT_TRUE(eventually(
        [&] { return kill(process, SIGINT) == 0 && waitpid(process, &status, WNOHANG) == process; },
        std::chrono::milliseconds(100)));
    ASSERT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    ASSERT_TRUE(files().empty());
  }
}

TEST_F(LongRender, AKilledRenderResumesToTheSameResult) {
  for (const auto& [number, status] : {std::pair{SIGKILL, -SIGKILL}, {SIGTERM, 143}, {SIGHUP, 129}}) {
    std::filesystem::remove(folder.path() / "state");
    const pid_t process = start_endless("-o a.exr --denoise fast");
    kill(process, number);
    EXPECT_EQ(wait_for(process).status, status);
    EXPECT_FALSE(files().contains("a.exr"));
    expect_resumes("--denoise fast");
    EXPECT_EQ(files(), (std::set<std::string>{"state", "resumed.exr", "straight.exr"}));
  }
}

TEST_F(LongRender, UnderNohupAHangUpChangesNothing) {
  limits = "trap '' HUP;";
  const pid_t process = start_endless("-o a.exr");
  kill(process, SIGHUP);
  kill(process, SIGTERM);
  EXPECT_EQ(wait_for(process).status, 143);
}

TEST_F(LongRender, ASecondRunCannotTakeACheckpointThatIsInUse) {
  const pid_t process = start_endless("-o a.exr");
  std::filesystem::create_symlink("state", folder.path() / "link");
  for (const char* name : {"state", "./link"})
    expect_failure(cornell() + "--spp 1 -o b.exr --checkpoint " + name, 1, "in use by another render");
  report(cornell() + "--spp 1 -o b.exr --checkpoint other");
  kill(process, SIGTERM);
  wait_for(process);
  expect_resumes();
}

TEST_F(LongRender, PathGuidingGoesOnAsIfNeverStopped) {
  const std::string options = "--size 128x128 --max-bounces 3";
  report(cornell() + options + " --spp 5 --checkpoint state -o a.exr");
  expect_resumes(options);
}

TEST_F(LongRender, ACheckpointRefusesAnotherPictureAndStaysAsItWas) {
  folder.write("square.obj", kSquareObj);
  io::write_image(folder.path() / "sky.exr", ImageF({2, 1}, vec4(1)));
  const std::string command =
      "render square.obj --env sky.exr --size 4x4 --spp 2 -o a.png --checkpoint state ";
  report(command);
  const std::string state = read("state");
  expect_failure(command + "--seed 1", 1, "render.seed is '1', not '0'");
  expect_failure(command + "--size 4x5", 1, "the size is '4x5', not '4x4'");
  expect_failure(command + "--clay 0", 1, "render.clay");
  expect_failure(command + "--set render.first_sample=1", 1, "first sample");
  expect_failure(command + "--turntable 2", 1, "the sequence");
  EXPECT_EQ(report(command + "--exposure 1").at("resumed_spp"), 2);
  io::write_image(folder.path() / "sky.exr", ImageF({2, 1}, vec4(2)));
  expect_failure(command, 1, "env.source is not the same");
  folder.write("square.obj", std::string(kSquareObj) + "f 1 2 3\n");
  expect_failure(command, 1, "the scene is not the same");
  EXPECT_EQ(read("state"), state);
}

TEST_F(LongRender, OnlyAWholeCheckpointIsTakenForOne) {
  const std::string command = cornell() + "--spp 1 -o a.png --checkpoint state";
  folder.write("state", "");
  report(command);
  const std::string state = read("state");
  for (const auto& [bytes, cause] : {std::pair<std::string, const char*>{"my notes", "not a checkpoint"},
                                     {state.substr(0, 18), "cut short"},
                                     {state.substr(0, state.size() - 9), "cut short"},
                                     {std::string(state).replace(state.size() - 99, 3, "bad"), "damaged"},
                                     {std::string(state).replace(18, 1, "77"), "version 77"}}) {
    folder.write("state", bytes);
    expect_failure(command, 1, cause);
    EXPECT_EQ(read("state"), bytes);
  }
}

TEST_F(LongRender, ASequenceResumesWithTheFramesThatAreMissing) {
  const std::string command = cornell() + "--spp 2 --turntable 3 -o 'a#.exr' --checkpoint state";
  EXPECT_EQ(report(command).at("frames"), 3);
  const ImageF second = picture("a1.exr");
  std::filesystem::remove(folder.path() / "a1.exr");
  EXPECT_EQ(report(command).at("outputs"), nlohmann::json::array({"a1.exr"}));
  EXPECT_TRUE(same_but_for_rounding(picture("a1.exr"), second));
  EXPECT_EQ(run(command).status, 0);
  expect_failure(command + " --spp 3", 1, "render.spp");
}

TEST_F(LongRender, ACheckpointVouchesOnlyForTheFilesThatItWrote) {
  const std::string command = cornell() + "--spp 2 --turntable 3 -o 'a#.png' ";
  report(command + "-o 'b#.pfm' --seed 1");
  report(command + "-o 'c#.pfm' --checkpoint state");
  const std::string resume = command + "-o 'b#.pfm' --checkpoint state";
  EXPECT_EQ(report(resume).at("frames"), 3);
  EXPECT_TRUE(same_but_for_rounding(picture("b1.pfm"), picture("c1.pfm")));

  std::string changed = read("b0.pfm");
  changed.back() ^= 1;
  folder.write("b0.pfm", changed);
  folder.write("a2.png", read("a1.png"));
  EXPECT_EQ(report(resume).at("outputs"), nlohmann::json::array({"a0.png", "b0.pfm", "a2.png", "b2.pfm"}));
  EXPECT_EQ(report(resume).at("frames"), 0);
}

class Merge : public Program {
 protected:
  /// Writes A-B.exr.
  void part(std::string range, const std::string& options = "") const {
    const std::string command = cornell() + options + " --samples " + range;
    std::ranges::replace(range, ':', '-');
    report(command + " -o " + range + ".exr");
  }

  void expect_one_run(const std::string& options) const {
    SCOPED_TRACE(options);
    for (const char* range : {"0:1", "1:7", "7:11"}) part(range, options);
    report(cornell() + options + " --spp 11 -o one.exr -o one.png");
    const auto json = report("merge 7-11.exr 0-1.exr 1-7.exr -o all.exr -o all.png");
    EXPECT_EQ(json.at("spp"), 11);
    EXPECT_EQ(json.at("samples"), nlohmann::json::parse("[[0, 11]]"));
    const auto close = [](vec4 a, vec4 b) { return distance(a, b) <= 0.02F * length(a); };
    EXPECT_TRUE(std::ranges::equal(picture("all.png").pixels, picture("one.png").pixels, close));
    EXPECT_TRUE(same_but_for_rounding(picture("all.exr"), picture("one.exr")));
    report("render all.png -o again.exr");
    EXPECT_TRUE(same_but_for_rounding(picture("again.exr"), picture("one.exr")));
  }
};

TEST_F(Merge, UnequalPartsInAnyOrderGiveThePictureOfOneRun) {
  // Path guiding starts within the first few samples only in a larger picture.
  for (const char* options :
       {"--size 128x128 --max-bounces 3", "--transparent --layers", "--denoise fast --fov 60"})
    expect_one_run(options);
}

TEST_F(Merge, OpenImageDenoiseSeesTheWholePicture) {
  if (run("render missing.obj --denoise oidn -o a.png").err.find("Denoise") != std::string::npos)
    GTEST_SKIP() << read("stderr");
  expect_one_run("--denoise oidn");
}

TEST_F(Merge, LayersMergeAndAMergeMergesAgain) {
  for (const char* range : {"0:2", "2:3", "3:7"}) part(range, "--layers");
  report(cornell() + "--layers --spp 7 -o one.exr");
  EXPECT_EQ(report("merge 0-2.exr 3-7.exr --allow-gaps -o ends.exr").at("warnings").at(0),
            "no part holds the samples 2:3");
  report("merge ends.exr 2-3.exr -o all.exr");
  const auto layers = [this](const std::string& name) {
    ImageF image({16, 16});
    std::vector<io::ExrChannel> channels = io::color_channels(image, true);
    for (int i = 0; const char* layer : {"R", "albedo.G", "normal.X", "depth.Z"}) channels[i++].name = layer;
    io::decode_exr_channels(as_bytes(read(name)), image.size, channels);
    return image;
  };
  EXPECT_TRUE(same_but_for_rounding(layers("all.exr"), layers("one.exr")));
}

TEST_F(Merge, AdaptivePartsAreWeighedByEachPixelsSamples) {
  folder.write("square.obj", kSquareObj);
  const std::string command = "render square.obj --size 16x16 --env sky --noise-threshold 0.2 ";
  const int first = report(command + "--samples 0:100000 -o a.exr").at("spp");
  report(command + "--samples 100000:100001 -o b.exr");
  const auto json = report("merge a.exr b.exr -o all.exr");
  EXPECT_NE(json.at("warnings").dump().find("noise threshold"), std::string::npos);
  Image<float> counts({16, 16});
  const io::ExrChannel channel{"samples.Y", counts.pixels.data(), sizeof(float)};
  io::decode_exr_channels(as_bytes(read("a.exr")), counts.size, {&channel, 1});
  EXPECT_EQ(std::ranges::max(counts.pixels), first);
  ImageF expected = picture("a.exr");
  const ImageF last = picture("b.exr");
  for (std::size_t i = 0; i < last.pixels.size(); ++i)
    expected.pixels[i] = (expected.pixels[i] * counts.pixels[i] + last.pixels[i]) / (counts.pixels[i] + 1);
  EXPECT_TRUE(same_but_for_rounding(picture("all.exr"), expected));
}

TEST_F(Merge, NamesWhatDoesNotFit) {
  for (const char* range : {"0:4", "2:6", "8:9"}) part(range);
  part("4:5", "--seed 3");
  part("4:6", "--layers");
  report(cornell() + "--spp 1 --denoise fast -o smooth.exr -o a.png");
  folder.write("cut.exr", read("8-9.exr").substr(0, read("8-9.exr").size() - 20));
  for (const auto& [parts, cause] :
       {std::pair{"2-6.exr", "0-4.exr and 2-6.exr overlap: both hold the samples 2:4"},
        {"0-4.exr", "overlap"},
        {"8-9.exr", "no part holds the samples 4:8"},
        {"4-5.exr", "4-5.exr is of another picture: render.seed is '3', not '0' as in 0-4.exr"},
        {"4-6.exr", "4-6.exr has layers and 0-4.exr has none"},
        {"smooth.exr", "smooth.exr: it was denoised"},
        {"a.png", "a.png: only EXR"},
        {"cut.exr", "cut.exr: the file is cut short"},
        {"--denoise fast", "0-4.exr lacks the layers"},
        {"-o 0-4.exr", "one of the inputs"}}) {
    expect_failure(std::string("merge -o all.exr 0-4.exr ") + parts, 1, cause);
  }
  expect_failure("merge 2-6.exr -o all.exr", 1, "samples 0:2");
  expect_failure("merge 0-4.exr -o all.exr --set render.seed=1", 2, "render.seed");
  EXPECT_FALSE(files().contains("all.exr"));
}

}  // namespace
}  // namespace lucida::test
