// What rendered files hold besides colour: their settings, alpha and layers; and numbered frames.
#include "app/io/image/exr.h"
#include "tests/app/cli/program.h"

namespace lucida::test {
namespace {

class Capture : public Program {
 protected:
  Capture() { folder.write("square.obj", kSquareObj); }

  float channel(const std::string& file, const std::string& name, ivec2 pixel) const {
    const std::string bytes = read(file);
    const io::ExrHeader header = io::decode_exr_header(as_bytes(bytes));
    EXPECT_TRUE(header.channels.contains(name)) << name;
    Image<float> values(header.size);
    const io::ExrChannel wanted{name, values.pixels.data(), sizeof(float)};
    io::decode_exr_channels(as_bytes(bytes), header.size, {&wanted, 1});
    return values.at(pixel.x, pixel.y);
  }

  /// The mean column of the alpha, from -1 at the left edge to 1 at the right.
  float centre(const std::string& file) const {
    const ImageF image = picture(file);
    vec2 sum(0);
    for (int y = 0; y < image.size.y; ++y) {
      for (int x = 0; x < image.size.x; ++x)
        sum += image.at(x, y).w * vec2(2 * (x + 0.5F) / image.size.x - 1, 1);
    }
    return sum.x / sum.y;
  }
};

/// A window from -2 to 2 each way.
constexpr const char* kFlatView = " --eye 0,0,2 --target 0,0,0 --fov 90 --set camera.orthographic=on ";

/// A triangle about the origin that moves 1 along X in a second. The buffer holds its corners (-0.5, -0.5,
/// 0), (0.5, -0.5, 0) and (0, 1, 0), the times 0 and 1, and the places (0, 0, 0) and (1, 0, 0).
constexpr const char* kSlidingGltf = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "animations": [{"samplers": [{"input": 1, "output": 2}],
                  "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 68}], "buffers": [{"uri": "slide.bin", "byteLength": 68}]})";
constexpr float kSlidingBuffer[] = {-0.5, -0.5, 0, 0.5, -0.5, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0};

TEST_F(Capture, APictureBringsItsSceneBackAfterItsFolderHasMoved) {
  folder.write("old/caf\xc3\xa9/square.obj", kSquareObj);
  io::write_image(folder.path() / "old/sky.exr", ImageF({2, 1}, {1, 2, 3, 1}));
  report(
      "render old/*/square.obj --env old/sky.exr --size 12x8 --spp 3 --seed 7 --exposure -1 -o old/a.png -o "
      "old/a.exr");
  std::filesystem::rename(folder.path() / "old", folder.path() / "new");
  for (const std::string name : {"new/a.png", "new/a.exr"}) {
    EXPECT_TRUE(report("render " + name + " -o b.exr -o b.png").at("warnings").empty());
    EXPECT_TRUE(same_but_for_rounding(picture("b.exr"), picture("new/a.exr"))) << name;
    EXPECT_LT(distance(picture("b.png").at(6, 4), picture("new/a.png").at(6, 4)), 0.02) << name;
    EXPECT_EQ(report("info " + name).at("triangles"), 2);
  }
}

TEST_F(Capture, TheCommandLineOutranksTheFile) {
  report("render square.obj -o a.png --size 6x4 --seconds 1e-9 --env 1,1,1 --eye 0,0,1 --target 0,0,2");
  const auto json = report("render a.png -o b.exr --size 2x2 --spp 5 --env 2,2,2");
  EXPECT_EQ(json.at("width"), 2);
  EXPECT_EQ(json.at("spp"), 5);
  EXPECT_EQ(picture("b.exr").at(0, 0), vec4(2, 2, 2, 1));
  EXPECT_LT(report("render a.png -o b.exr --clay 0.1 --set scene.camera=-1").at("mean").at(0), 0.99);
}

TEST_F(Capture, AnUnknownKeyIsAWarningOnStderrAndInTheJson) {
  report("render square.obj -o a.png --size 2x2 --spp 1");
  auto project = nlohmann::json::parse(io::read_settings(folder.path() / "a.png").value());
  project["mystery"] = 1;
  folder.write("a.lucida", project.dump());
  for (const char* command : {"render a.lucida -o b.png", "info a.lucida"}) {
    EXPECT_NE(report(command).at("warnings").dump().find("mystery"), std::string::npos) << command;
    EXPECT_NE(read("stderr").find("mystery"), std::string::npos) << command;
  }
}

TEST_F(Capture, AnExrWithoutSettingsIsAnEnvironment) {
  io::write_image(folder.path() / "sky.exr", ImageF({2, 1}, {1, 2, 3, 1}));
  report("render sky.exr -o a.exr --size 1x1 --spp 1 --eye 0,100,0 --target 0,200,1");
  EXPECT_LT(distance(picture("a.exr").at(0, 0), vec4(1, 2, 3, 1)), 1e-5);
  io::write_image(folder.path() / "photo.png", Image8({1, 1}));
  expect_failure("render photo.png -o a.exr", 1, "photo.png");
}

TEST_F(Capture, ATransparentBackgroundAndLayers) {
  report(std::string("render square.obj --transparent --layers --size 16x16 --spp 4 --clay 0.5 --env 1,1,1") +
         kFlatView + "-o a.exr -o a.png -o a.jpg");
  EXPECT_EQ(picture("a.exr").at(0, 0), vec4(0));
  EXPECT_EQ(picture("a.png").at(0, 0).w, 0);
  EXPECT_LT(distance(picture("a.jpg").at(0, 0), vec4(1)), 0.05);
  EXPECT_EQ(picture("a.exr").at(8, 8).w, 1);
  EXPECT_EQ(picture("a.png").at(8, 8).w, 1);
  for (const auto& [name, value] :
       {std::pair{"albedo.G", 0.5}, {"normal.X", 0}, {"normal.Z", 1}, {"depth.Z", 2}})
    EXPECT_NEAR(channel("a.exr", name, {8, 8}), value, 1e-4) << name;

  report("render a.exr --transparent=off --layers=off -o b.exr");
  EXPECT_EQ(io::decode_exr_header(as_bytes(read("b.exr"))).channels, (std::set<std::string>{"R", "G", "B"}));
}

TEST_F(Capture, TheNoiseThresholdEndsARender) {
  const auto json = report(
      "render square.obj -o a.png --size 16x16 --env 1,1,1 --spp 1000000 --set render.noise_threshold=0.05");
  EXPECT_TRUE(json.at("converged"));
  EXPECT_LT(json.at("spp"), 10000);
}

TEST_F(Capture, ATurntableTurnsTheSceneAndKeepsTheBackground) {
  folder.write("flag.obj", "v 0.5 -1 0\nv 1.5 -1 0\nv 1.5 1 0\nv 0.5 1 0\nf 1 2 3 4\n");
  const std::string command =
      std::string("render flag.obj --size 32x8 --spp 16 --turntable 6 --env sky") + kFlatView;
  EXPECT_EQ(report(command + "--transparent -o 'a##.exr'").at("frames"), 6);
  for (int frame = 0; frame < 6; ++frame)  // the window is 8 wide each way
    EXPECT_NEAR(8 * centre("a0" + std::to_string(frame) + ".exr"), std::cos(frame * kPi / 3), 0.05) << frame;

  report(command + "--set camera.orthographic=off --fov 40 --frames 0:2 -o b.exr");
  const vec4 sky = picture("b_0000.exr").at(0, 0);
  EXPECT_LT(distance(picture("b_0001.exr").at(0, 0), sky), 1e-3 * length(sky));

  report("render a01.exr -o again.exr");
  EXPECT_TRUE(same_but_for_rounding(picture("again.exr"), picture("a01.exr")));
}

TEST_F(Capture, ATurntableKeepsALongModelInView) {
  folder.write("plank.obj", "v 0 -1 -9\nv 0 -1 9\nv 0 1 9\nv 0 1 -9\nf 1 2 3 4\n");
  const auto json = report("render plank.obj --turntable 8 --transparent --size 24x48 --spp 2 -o a.exr");
  for (const std::string name : json.at("outputs")) {
    const ImageF image = picture(name);
    EXPECT_GT(std::ranges::count(image.pixels, 1, [](vec4 pixel) { return pixel.w; }), 0) << name;
    for (int y = 0; y < 48; ++y) EXPECT_EQ(image.at(0, y).w + image.at(23, y).w, 0) << name;
  }
}

TEST_F(Capture, AnAnimationPlaysInFrontOfAStillCamera) {
  folder.write("slide.gltf", kSlidingGltf);
  folder.write("slide.bin", {reinterpret_cast<const char*>(kSlidingBuffer), sizeof kSlidingBuffer});
  const std::string command = "render slide.gltf --animate --fps 4 --transparent --size 48x16 --spp 16 ";
  EXPECT_EQ(report(command + kFlatView + "-o 'a#.exr'").at("frames"), 4);
  for (int frame = 0; frame < 4; ++frame)
    EXPECT_NEAR(6 * centre("a" + std::to_string(frame) + ".exr"), frame / 4.0, 0.03);

  // The view that frames the model is not made again for each pose, nor for each range of frames.
  report(command + "-o 'b#.exr'");
  EXPECT_GT(centre("b3.exr"), centre("b0.exr") + 0.1);
  EXPECT_EQ(report(command + "--frames 3:100 -o 'c#.exr'").at("outputs"), nlohmann::json::array({"c3.exr"}));
  EXPECT_TRUE(same_but_for_rounding(picture("c3.exr"), picture("b3.exr")));
  report("render b3.exr -o again.exr");
  EXPECT_TRUE(same_but_for_rounding(picture("again.exr"), picture("b3.exr")));
}

TEST_F(Capture, AnOpenShutterBlursAFrameOverItsShareOfTheFrameTime) {
  folder.write("slide.gltf", kSlidingGltf);
  folder.write("slide.bin", {reinterpret_cast<const char*>(kSlidingBuffer), sizeof kSlidingBuffer});
  report(std::string("render slide.gltf --animate --fps 2 --set camera.shutter=0.8 --transparent --size "
                     "48x16 --spp 32") +
         kFlatView + "-o 'a#.exr'");
  // The mean place is that of the middle of the 0.4 s for which the shutter is open.
  EXPECT_NEAR(6 * centre("a0.exr"), 0.2, 0.03);
  EXPECT_NEAR(6 * centre("a1.exr"), 0.7, 0.03);
  report("render a1.exr -o again.exr");
  EXPECT_TRUE(same_but_for_rounding(picture("again.exr"), picture("a1.exr")));
}

}  // namespace
}  // namespace lucida::test
