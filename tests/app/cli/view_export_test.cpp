// A project's views from `lucida render`, each against the same camera given as options.
#include "tests/app/cli/program.h"

namespace lucida::test {
namespace {

class ViewExport : public Program {
 protected:
  ViewExport() {
    folder.write("square.obj", kSquareObj);
    folder.write("shot.lucida", R"({"lucida": 2, "source": "square.obj", "size": [16, 12],
      "params": {"render.spp": 2, "env.source": "sky", "camera.eye": [9, 9, 9]}, "views": [
        {"name": "Front", "eye": [0, 0, 5], "target": [0, 0, 0], "focal_length": 60},
        {"name": "../up: #1 {view}", "eye": [0, 4, 3], "target": [0, 0, 0], "fov": 30},
        {"name": "./_UP? #1 {view}", "eye": [4, 1, 3], "target": [0.5, 0, 0]},
        {"name": "_._up* #1 {view}", "eye": [-4, 1, 3], "target": [0, 0, 0]}]})");
  }

  bool shows(const std::string& name, const std::string& camera) const {
    report("render shot.lucida -o wanted.exr --target 0,0,0 " + camera);
    return same_but_for_rounding(picture(name), picture("wanted.exr"));
  }
};

TEST_F(ViewExport, AllGoToFilesOfTheirOwnInTheFolder) {
  const std::vector<std::string> names = {"Front.exr", "_._up_ #1 {view}.exr", "___UP_ #1 {view}.exr",
                                          "_._up_ #1 {view} 2.exr"};
  EXPECT_EQ(report("render shot.lucida -o '{view}.exr'").at("outputs"), names);
  EXPECT_EQ(files().size(), 6U);
  EXPECT_TRUE(shows(names[0], "--eye 0,0,5 --focal-length 60"));
  EXPECT_TRUE(shows(names[1], "--eye 0,4,3 --fov 30"));
  report("render '" + names[3] + "' -o again.exr");
  EXPECT_TRUE(shows("again.exr", "--eye -4,1,3"));
}

TEST_F(ViewExport, OneIsChosenByNameOrNumberAndOptionsOutrankIt) {
  report("render shot.lucida --view fRONT --fov 70 -o a.exr");
  EXPECT_TRUE(shows("a.exr", "--eye 0,0,5 --fov 70"));
  const auto json = report("render shot.lucida --view 1 --view 0 --turntable 2 -o '##{view}.exr'");
  EXPECT_EQ(json.at("outputs"), (std::vector<std::string>{"00_._up_ #1 {view}.exr", "01_._up_ #1 {view}.exr",
                                                          "00Front.exr", "01Front.exr"}));
  EXPECT_TRUE(shows("00Front.exr", "--eye 0,0,5 --focal-length 60"));
}

TEST_F(ViewExport, ATourPassesThroughEach) {
  const std::string stops = "render shot.lucida --view 0 --view 1 --view 3 ";
  EXPECT_EQ(report(stops + "--tour 5 -o 'a#.exr'").at("frames"), 5);
  EXPECT_TRUE(shows("a0.exr", "--eye 0,0,5 --focal-length 60"));
  EXPECT_TRUE(shows("a2.exr", "--eye 0,4,3 --fov 30"));
  EXPECT_TRUE(shows("a4.exr", "--eye -4,1,3"));
  EXPECT_FALSE(same_but_for_rounding(picture("a1.exr"), picture("a0.exr")));
  report("render a1.exr -o again.exr");
  EXPECT_TRUE(same_but_for_rounding(picture("again.exr"), picture("a1.exr")));

  report(stops + "--tour 6 --loop -o 'b#.exr' --checkpoint state");
  EXPECT_TRUE(shows("b4.exr", "--eye -4,1,3"));
  EXPECT_FALSE(same_but_for_rounding(picture("b5.exr"), picture("b0.exr")));
  expect_failure(stops + "--view 2 --tour 6 --loop -o 'b#.exr' --checkpoint state", 1, "the sequence");
}

TEST_F(ViewExport, MistakesAreNamed) {
  expect_failure("render shot.lucida --view back -o a.png", 2, "\"Front\"");
  expect_failure("render shot.lucida --view 0 --view 1 -o a.png", 2, "put {view} in the name");
  expect_failure("render square.obj -o '{view}.png'", 2, "no saved views");
  expect_failure("render square.obj --tour 9 -o a.png", 2, "two or more views");
  expect_failure("render shot.lucida --tour 9 -o '{view}.png'", 2, "a tour has several");
  expect_failure("render shot.lucida -o '{view}.png' --checkpoint state", 2, "one view");
  std::filesystem::create_directory(folder.path() / "_._up_ #1 {view} 2.png");
  expect_failure("render shot.lucida -o '{view}.png'", 1, "it is a folder");
  EXPECT_EQ(files().size(), 3U);
}

}  // namespace
}  // namespace lucida::test
