// Files that release 0.1 wrote open with that release's pictures. tests/fixtures/0.1/make says how each was
// made.
#include "tests/app/cli/program.h"

namespace lucida::test {
namespace {

class Release01 : public Program {
 protected:
  Release01() { std::filesystem::copy(LUCIDA_FIXTURES "/0.1", folder.path()); }

  /// The paths are the same, but rounding may send one that grazes an edge another way.
  void expect_picture(const std::string& name, const std::string& reference, float tolerance = 1e-3F) const {
    const ImageF found = picture(name);
    const ImageF expected = picture(reference);
    ASSERT_EQ(found.size, expected.size) << reference;
    std::size_t others = 0;
    for (std::size_t i = 0; i < found.pixels.size(); ++i)
      others +=
          distance(found.pixels[i], expected.pixels[i]) <= tolerance * length(expected.pixels[i]) ? 0 : 1;
    EXPECT_LE(others, found.pixels.size() / 100) << reference;
  }

  nlohmann::json render(const std::string& arguments) const {
    return report("render --device cpu " + arguments);
  }

  static bool warns_of_version(const nlohmann::json& json) {
    return json.at("warnings").size() == 1 &&
           json.at("warnings").dump().find("version 0.") != std::string::npos;
  }

  const std::string small = " --size 48x32 --set render.guiding=off ";
};

TEST_F(Release01, ProjectsAndTheirCapturesKeepTheirPictures) {
  for (const std::string name :
       {"moved", "hidden-parent", "materials", "lights", "animated", "skinned", "cornell", "spheres"}) {
    SCOPED_TRACE(name);
    EXPECT_EQ(render(name + ".lucida -o project.exr").at("warnings"), nlohmann::json::array());
    expect_picture("project.exr", name + ".exr");
    render(name + ".exr -o capture.exr");
    expect_picture("capture.exr", name + ".exr");
    // This one is of the present version.
    render("project.exr -o again.exr");
    expect_picture("again.exr", name + ".exr");
  }
}

TEST_F(Release01, ARenderStillCountsHiddenTriangles) {
  EXPECT_EQ(render("moved.lucida -o moved.pfm").at("triangles"), 96);
}

TEST_F(Release01, TheShutterMattersToACheckpointOnlyOnceSomethingMoves) {
  const std::string command = "truck.gltf --spp 9 -o out.pfm" + small;
  render(command + "--checkpoint rest --set camera.shutter=0");
  EXPECT_EQ(render(command + "--checkpoint rest --set camera.shutter=1").at("resumed_spp"), 9);
  render(command + "--checkpoint posed --set scene.time=0.5");
  expect_failure("render " + command + "--checkpoint posed --set scene.time=0.5 --set camera.shutter=1", 1,
                 "motion blur");
}

TEST_F(Release01, APngAndALight2dSceneKeepTheirPictures) {
  render("moved.png -o new.png");
  expect_picture("new.png", "moved.png", 0.02F);
  render("--demo light2d --set light2d.file=lens.json --size 48x32 --spp 8 -o scene.exr");
  expect_picture("scene.exr", "lens.exr");
  render("lens.exr -o capture.exr");
  expect_picture("capture.exr", "lens.exr");
}

TEST_F(Release01, FramesAreTheSameFromTheirCommandAndFromTheirCapture) {
  for (const auto& [name, command] : std::vector<std::pair<std::string, std::string>>{
           {"drive-2.exr", "truck.gltf" + small + "--spp 8 --animate --fps 4 --frames 2:3"},
           {"nod-3.exr", "arm.gltf" + small + "--spp 8 --animate --fps 4 --frames 3:4"},
           {"turn-3.exr", "moved.lucida --turntable 8 --frames 3:4"}}) {
    const std::string frame = render(command + " -o 'new#.exr'").at("outputs").at(0);
    expect_picture(frame, name);
    for (const std::string& capture : {name, frame}) {
      SCOPED_TRACE(capture);
      render(capture + " -o again.exr");
      expect_picture("again.exr", name);
    }
  }
}

TEST_F(Release01, CheckpointsResumeWithAWarning) {
  for (const auto& [name, command] : std::vector<std::pair<std::string, std::string>>{
           {"truck", "truck.gltf" + small + "--spp 8"},
           {"moved", "moved.lucida"},
           {"adaptive", "builtin:cornell --size 24x16 --spp 8 --noise-threshold 0.05 --layers"}}) {
    const std::string resume =
        std::string(command).append(" -o new.exr --checkpoint ").append(name).append(".checkpoint");
    const nlohmann::json json = render(resume);
    EXPECT_EQ(json.at("resumed_spp"), 3) << name;
    EXPECT_TRUE(warns_of_version(json)) << json.at("warnings");
    expect_picture("new.exr", name + ".exr");
    EXPECT_EQ(render(resume).at("warnings"), nlohmann::json::array()) << name;
  }
}

TEST_F(Release01, ASequenceResumesWithTheFramesThatAreMissing) {
  for (const char* name : {"new0.exr", "new1.exr", "new2.exr"}) folder.write(name, "written");
  const nlohmann::json json =
      render("arm.gltf" + small + "--spp 8 --animate --fps 4 --checkpoint nod.checkpoint -o 'new#.exr'");
  EXPECT_EQ(json.at("outputs"), nlohmann::json::array({"new3.exr"}));
  EXPECT_TRUE(warns_of_version(json)) << json.at("warnings");
  expect_picture("new3.exr", "nod-3.exr");
}

TEST_F(Release01, ACheckpointStillRefusesAnotherPicture) {
  const std::string command =
      "render truck.gltf" + small + "--spp 8 -o new.exr --checkpoint truck.checkpoint ";
  const std::string saved = read("truck.checkpoint");
  expect_failure(command + "--seed 1", 1, "render.seed is '1', not '0'");
  expect_failure(command + "--set ground.height=-0.13", 1, "ground.height");
  expect_failure(command + "--add arm.gltf", 1, "added models");
  expect_failure(command + "--up z", 1, "the list of edits");
  expect_failure("render materials.lucida -o new.exr --checkpoint moved.checkpoint", 1, "the list of edits");
  EXPECT_EQ(read("truck.checkpoint"), saved);
}

TEST_F(Release01, PartsMergeWithEachOtherAndWithNewOnes) {
  EXPECT_EQ(report("merge truck-0-3.exr truck-3-8.exr -o old.exr").at("warnings"), nlohmann::json::array());
  expect_picture("old.exr", "truck.exr");
  render("old.exr -o again.exr");
  expect_picture("again.exr", "truck.exr");

  for (const auto& [name, command] : std::vector<std::pair<std::string, std::string>>{
           {"truck", "truck.gltf" + small}, {"skinned", "skinned.lucida"}}) {
    render(command + " --samples 3:8 -o part.exr");
    EXPECT_TRUE(warns_of_version(report("merge part.exr " + name + "-0-3.exr -o mixed.exr"))) << name;
    expect_picture("mixed.exr", name + ".exr");
    render("mixed.exr -o again.exr");
    expect_picture("again.exr", name + ".exr");
  }
  render("skinned.lucida --samples 3:8 --set camera.shutter=1 -o blurred.exr");
  expect_failure("merge blurred.exr skinned-0-3.exr -o mixed.exr", 1, "camera.shutter");
}

}  // namespace
}  // namespace lucida::test
