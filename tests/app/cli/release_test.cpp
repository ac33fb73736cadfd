// Files that release 0.1 wrote open with that release's pictures. tests/fixtures/0.1/make says how each was
// made.
#include "tests/app/cli/program.h"
#include "tests/support/relative_mse.h"

namespace lucida::test {
namespace {

class Release01 : public Program {
 protected:
  Release01() {
    std::filesystem::copy(LUCIDA_FIXTURES "/0.1", folder.path(), std::filesystem::copy_options::recursive);
  }

  /// The paths are the same, but rounding may send one that grazes an edge another way.
  void expect_picture(const std::string& name, const ImageF& expected) const {
    const ImageF found = picture(name);
    ASSERT_EQ(found.size, expected.size) << name;
    std::size_t others = 0;
    for (std::size_t i = 0; i < found.pixels.size(); ++i)
      others += distance(found.pixels[i], expected.pixels[i]) <= 1e-3F * length(expected.pixels[i]) ? 0 : 1;
    EXPECT_LE(others, found.pixels.size() / 100) << name;
  }
  void expect_picture(const std::string& name, const std::string& reference) const {
    expect_picture(name, picture(reference));
  }

  /// Sampling has changed since, and the noise with it, but not what it converges to.
  void expect_converges(const std::string& command, const std::string& name) const {
    const std::string output = render(command + " --spp 1024").at("outputs").at(0);
    const ImageF found = picture(output);
    const ImageF expected = picture("converged/" + name);
    ASSERT_EQ(found.size, expected.size) << name;
    EXPECT_LT(relative_mse(found, expected), 4e-4) << name;
  }

  /// The eight samples of that release's part and the rest, which is left in part.exr.
  ImageF joined(const std::string& name, const std::string& command) const {
    render(command + " --samples 3:8 -o part.exr");
    ImageF whole = picture(name + "-0-3.exr");
    const ImageF rest = picture("part.exr");
    for (std::size_t i = 0; i < whole.pixels.size(); ++i)
      whole.pixels[i] = (3.0F * whole.pixels[i] + 5.0F * rest.pixels[i]) / 8.0F;
    return whole;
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
    // The light tree's weights have changed, but without photons these still trace that release's paths.
    if (name == "skinned" || name == "cornell" || name == "spheres") {
      render(name + ".lucida --set render.caustics=off -o plain.exr");
      expect_picture("plain.exr", name + ".exr");
    } else {
      expect_converges(name + ".lucida -o long.exr", name + ".exr");
    }
    render(name + ".exr -o capture.exr");
    expect_picture("capture.exr", "project.exr");
    // This one is of the present version.
    render("project.exr -o again.exr");
    expect_picture("again.exr", "project.exr");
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
  render("moved.lucida --exposure 1 -o project.png");
  expect_picture("new.png", "project.png");
  render("--demo light2d --set light2d.file=lens.json --size 48x32 --spp 8 -o scene.exr");
  expect_picture("scene.exr", "lens.exr");
  render("lens.exr -o capture.exr");
  expect_picture("capture.exr", "lens.exr");
}

TEST_F(Release01, FramesAreTheSameFromTheirCommandAndFromTheirCapture) {
  for (const auto& [name, command] : std::vector<std::pair<std::string, std::string>>{
           {"drive-2.exr", "truck.gltf" + small + "--animate --fps 4 --frames 2:3"},
           {"nod-3.exr", "arm.gltf" + small + "--animate --fps 4 --frames 3:4"},
           {"turn-3.exr", "moved.lucida --turntable 8 --frames 3:4"}}) {
    const std::string frame = render(command + " --spp 8 -o 'new#.exr'").at("outputs").at(0);
    expect_converges(command + " -o 'long#.exr'", name);
    for (const std::string& capture : {name, frame}) {
      SCOPED_TRACE(capture);
      render(capture + " -o again.exr");
      expect_picture("again.exr", frame);
    }
  }
}

TEST_F(Release01, CheckpointsResumeWithAWarning) {
  for (const auto& [name, command] : std::vector<std::pair<std::string, std::string>>{
           {"truck", "truck.gltf" + small},
           {"moved", "moved.lucida"},
           {"adaptive", "builtin:cornell --size 24x16 --noise-threshold 0.05 --layers"}}) {
    const std::string resume =
        std::string(command).append(" --spp 8 -o new.exr --checkpoint ").append(name).append(".checkpoint");
    const nlohmann::json json = render(resume);
    EXPECT_EQ(json.at("resumed_spp"), 3) << name;
    EXPECT_TRUE(warns_of_version(json)) << json.at("warnings");
    expect_picture("new.exr", name == "adaptive" ? picture("adaptive.exr") : joined(name, command));
    EXPECT_EQ(render(resume).at("warnings"), nlohmann::json::array()) << name;
  }
}

TEST_F(Release01, ASequenceResumesWithTheFramesThatAreMissing) {
  for (const char* name : {"new0.exr", "new1.exr", "new2.exr"}) folder.write(name, "written");
  const std::string command =
      "arm.gltf" + small + "--spp 8 --animate --fps 4 --checkpoint nod.checkpoint -o 'new#.exr'";
  const nlohmann::json json = render(command);
  EXPECT_EQ(json.at("outputs"), nlohmann::json::array({"new3.exr"}));
  for (const char* words : {"version 0.1", "frames 0:4 are taken as they are"})
    EXPECT_NE(json.at("warnings").dump().find(words), std::string::npos) << json.at("warnings");
  render("nod-3.exr -o capture.exr");
  expect_picture("new3.exr", "capture.exr");

  // From then on it knows them.
  folder.write("new1.exr", "another picture");
  EXPECT_EQ(render(command).at("outputs"), nlohmann::json::array({"new1.exr"}));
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
  render("truck.gltf" + small + "--spp 8 -o whole.exr");
  expect_picture("again.exr", "whole.exr");

  for (const auto& [name, command] : std::vector<std::pair<std::string, std::string>>{
           {"truck", "truck.gltf" + small}, {"skinned", "skinned.lucida"}}) {
    const ImageF expected = joined(name, command);
    EXPECT_TRUE(warns_of_version(report("merge part.exr " + name + "-0-3.exr -o mixed.exr"))) << name;
    expect_picture("mixed.exr", expected);
    render("mixed.exr -o again.exr");
    render(command + " --spp 8 -o whole.exr");
    expect_picture("again.exr", "whole.exr");
  }
  render("skinned.lucida --samples 3:8 --set camera.shutter=1 -o blurred.exr");
  expect_failure("merge blurred.exr skinned-0-3.exr -o mixed.exr", 1, "camera.shutter");
}

}  // namespace
}  // namespace lucida::test
