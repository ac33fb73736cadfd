// glTF animations, skins, morph targets, cameras and lights against values worked out by hand.
#include <random>

#include <glm/trigonometric.hpp>
#include <gmock/gmock.h>

#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

class GltfAnimation : public SceneFiles {
 protected:
  scene::Scene open() const { return load("a.glb", g_.glb()); }

  /// Keys at 1 and 3 seconds.
  void animate(int node, const std::string& path, const std::string& interpolation,
               const std::string& output) {
    g_.set("animations", R"([{"name":"Walk","samplers":[{"input":)" + g_.floats("SCALAR", {1, 3}) +
                             R"(,"output":)" + output + R"(,"interpolation":")" + interpolation +
                             R"("}],"channels":[{"sampler":0,"target":{"node":)" + std::to_string(node) +
                             R"(,"path":")" + path + R"("}}]}])");
  }

  Gltf g_;
};

TEST_F(GltfAnimation, KeysAreInterpolatedAndClamped) {
  const std::string keys = g_.floats("VEC3", {2, 0, 0, 6, 0, 0});
  animate(0, "translation", "LINEAR", keys);
  for (const auto& [seconds, x] : std::map<double, double>{{-1, 0}, {0, 2}, {1.5, 3}, {99, 6}}) {
    EXPECT_CLOSE(corner(open(), 0, 0, 0, {seconds}), x, 0, 0) << seconds;
  }
  animate(0, "translation", "STEP", keys);
  EXPECT_CLOSE(corner(open(), 0, 0, 0, {2.9}), 2, 0, 0);
  // A cubic spline reproduces x = t^3 from its values and slopes.
  animate(0, "translation", "CUBICSPLINE",
          g_.floats("VEC3", {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}));
  EXPECT_CLOSE(corner(open(), 0, 0, 0, {1.5}), 3.375, 0, 0);
}

TEST_F(GltfAnimation, RotationsTakeTheShortArcAtAnEvenPace) {
  animate(0, "rotation", "LINEAR", g_.floats("VEC4", {0, 0, 0, 1, 0, 0, -0.8660254, -0.5}));  // 120 degrees
  EXPECT_CLOSE(corner(open(), 0, 0, 1, {1.5}), 0.8660, 0.5, 0);
}

TEST_F(GltfAnimation, AnAnimationIsChosenByNameOrIndex) {
  animate(0, "scale", "LINEAR", g_.floats("VEC3", {4, 4, 4, 4, 4, 4}));
  EXPECT_THAT([&] { duration_seconds(open(), "Run"); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("the file has \"Walk\"")));
  const scene::Scene strip = load("a.glb", bending_strip().glb());
  for (const char* name : {"Walk", "walk", "1"}) EXPECT_CLOSE(corner(strip, 0, 0, 0, {0.5, name}), 2, 1, 0);
}

TEST_F(GltfAnimation, AnAnimationLastsUntilItsLastKey) {
  animate(0, "scale", "LINEAR", g_.floats("VEC3", {4, 4, 4, 4, 4, 4}));
  EXPECT_EQ(duration_seconds(open(), ""), 3);
  const scene::Scene broken = load("a.glb", replaced(g_.glb(), R"("input":2)", R"("input":9)"));
  EXPECT_EQ(duration_seconds(broken, ""), 0);
  EXPECT_TRUE(contains(broken.models[{0}].warnings.at(0), "animations[0].samplers[0].input"));
}

TEST_F(GltfAnimation, ABrokenClipIsAWarningAndTheOthersPlay) {
  Gltf strip = bending_strip();
  const std::map<std::string, std::string> faults = {
      {R"("input":7,"output":9)", "does not suit its target"},
      {R"("input":7,"output":8,"interpolation":"CUBICSPLINE")", "does not match the number of keys"},
      {R"("input":7,"output":)" + strip.floats("VEC4", {0, 0, 0, 1, 0, kInfinity, 0, 0}), "not finite"},
      {R"("output":8,"input":)" + strip.floats("SCALAR", {1, 0}), "out of order"}};
  folder_.write("a.bin", strip.buffer());
  for (const auto& [sampler, message] : faults) {
    const scene::Scene scene =
        load("a.gltf", replaced(strip.text("a.bin"), R"("input":7,"output":8)", sampler));
    EXPECT_TRUE(contains(scene.models[{0}].warnings.at(0), message));
    EXPECT_CLOSE(corner(scene, 0, 2, 2, {1, "Bend"}), 2, 1, 0);
    EXPECT_CLOSE(corner(scene, 0, 2, 2, {1, "Walk"}), 6, 1, 0);
  }
}

TEST_F(GltfAnimation, ABrokenMorphTargetIsAWarningAndMovesNothing) {
  const scene::Scene scene =
      load("a.glb", replaced(bending_strip().glb(), R"("POSITION":5)", R"("POSITION":0)"));
  EXPECT_TRUE(contains(scene.models[{0}].warnings.at(0), "targets[0].POSITION has another count"));
  EXPECT_CLOSE(corner(scene, 0, 2, 2, {1, "Swell"}), 2, 1, 0);
}

TEST_F(GltfAnimation, ANodeWithAMatrixIgnoresItsChannels) {
  g_.set("nodes", R"([{"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,7,1]}])");
  animate(0, "translation", "LINEAR", g_.floats("VEC3", {2, 0, 0, 6, 0, 0}));
  EXPECT_CLOSE(corner(open(), 0, 0, 0, {2}), 0, 1, 7);
}

TEST_F(GltfAnimation, OneLoadPlaysEveryClip) {
  const scene::Scene strip = load("a.glb", bending_strip().glb());
  EXPECT_CLOSE(corner(strip, 0, 2, 2), 2, 1, 0);
  EXPECT_CLOSE(corner(strip, 0, 2, 2, {1, "Bend"}), 0, 1, 0);
  EXPECT_CLOSE(corner(strip, 0, 2, 0, {1, "Bend"}), 0.5, 0.5, 0);
  EXPECT_CLOSE(corner(strip, 0, 2, 2, {0.5, "Swell"}), 2, 1, 0.5);
}

TEST_F(GltfAnimation, ANodeMovesAndMorphsAllOfItsPrimitives) {
  g_.floats("VEC3", {0, 0, 8, 0, 0, 0, 0, 0, 0});
  g_.floats("SCALAR", {0, 1});
  g_.floats("VEC3", {0, 0, 0, 4, 0, 0});
  g_.set("animations", R"([{"samplers":[{"input":2,"output":2},{"input":2,"output":3}],"channels":[
      {"sampler":0,"target":{"node":0,"path":"weights"}},{"sampler":1,"target":{"node":0,"path":"translation"}}]}])");
  const std::string fields = R"("attributes":{"POSITION":0},"targets":[{"POSITION":1}])";
  g_.primitive(fields);
  EXPECT_CLOSE(corner(open(), 0, 0, 0, {0.5}), 2, 0, 4);
  g_.primitive(fields + "},{" + fields);
  for (int part = 0; part < 2; ++part) EXPECT_CLOSE(corner(open(), part, 0, 0, {0.5}), 2, 0, 4);
}

TEST_F(GltfAnimation, WeightsOfSeveralSetsAreScaledToOne) {
  g_.floats("VEC4", std::vector<float>(12, 0));
  g_.floats("VEC4", {3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  g_.floats("VEC4", std::vector<float>(12, 1));
  g_.floats("VEC4", {0, 0, 1, 0, 0, 0.5, 0, 0, 0, 0, 0, 0});
  g_.primitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4})");
  g_.set("skins", R"([{"joints":[1,2]}])");
  g_.set("nodes", R"([{"mesh":0,"skin":0},{"translation":[0,0,4]},{"translation":[0,0,8]}])");
  EXPECT_CLOSE(corner(open(), 0, 0, 0), 0, 0, 5);
  EXPECT_CLOSE(corner(open(), 0, 0, 1), 1, 0, 8);
  EXPECT_CLOSE(corner(open(), 0, 0, 2), 0, 1, 4);  // without weights, it follows the first joint
}

TEST_F(GltfAnimation, DamageGivesASceneThatPlaysOrAnError) {
  const std::string sound = bending_strip().glb();
  std::mt19937 random(1);
  for (int trial = 0; trial < 600; ++trial) {
    std::string file = sound;
    const std::size_t at = file.find_first_of(trial % 4 == 0 ? "?" : "0123456789", random() % file.size());
    if (at != std::string::npos)
      file[at] = static_cast<char>(trial % 4 == 0 ? random() : '0' + random() % 10);
    expect_sound_or_refused("a.glb", file);
  }
}

TEST_F(GltfAnimation, MorphWeightsComeFromTheMeshTheNodeOrTheAnimation) {
  g_.floats("VEC3", {0, 0, 8, 0, 0, 0, 0, 0, 0});
  g_.set("meshes",
         R"([{"weights":[0.25],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1}]}]}])");
  g_.set("nodes", R"([{"mesh":0,"children":[1]},{"mesh":0,"weights":[1]}])");
  animate(0, "weights", "LINEAR", g_.floats("SCALAR", {0, 1}));
  EXPECT_CLOSE(corner(open(), 0, 0, 0), 0, 0, 2);
  EXPECT_CLOSE(corner(open(), 1, 0, 0), 0, 0, 8);
  EXPECT_CLOSE(corner(open(), 0, 0, 0, {2}), 0, 0, 4);
}

TEST_F(GltfAnimation, JointsAlonePlaceASkinnedMesh) {
  g_.packed(bytes_of<u8>({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}),
            R"("componentType":5121,"type":"VEC4","count":3)");
  g_.floats("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0});
  g_.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                     1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  g_.primitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2})");
  g_.set("skins", R"([{"joints":[1,2],"inverseBindMatrices":3}])").set("scenes", R"([{"nodes":[0,1]}])");
  g_.set("nodes", R"([{"mesh":0,"skin":0,"translation":[99,0,0]},{"children":[2]},{"translation":[0,1,0]}])");
  animate(2, "translation", "LINEAR", g_.floats("VEC3", {0, 1, 0, 0, 1, 4}));
  EXPECT_CLOSE(area_vector(open()), 0, 0, 0.5);
  EXPECT_CLOSE(corner(open(), 0, 0, 0, {3}), 0, 0, 0);
  EXPECT_CLOSE(corner(open(), 0, 0, 1, {3}), 1, 0, 2);
  EXPECT_CLOSE(corner(open(), 0, 0, 2, {3}), 0, 1, 4);
  g_.set("skins", R"([{"joints":[1]}])");
  EXPECT_TRUE(contains(refusal("a.glb", g_.glb()), "names a joint that the skin lacks"));
}

TEST_F(GltfAnimation, CamerasKeepTheirViewAndAimAtTheModel) {
  g_.set("nodes", R"([{"mesh":0,"children":[1,2]},{"camera":0,"translation":[0.2,0.3,5],"scale":[3,3,3]},
                      {"camera":1,"translation":[0.2,0.3,-4],"rotation":[0,1,0,0]}])");
  g_.set("cameras", R"([{"type":"perspective","perspective":{"yfov":0.5235988,"znear":0.1}},
                        {"type":"orthographic","orthographic":{"xmag":2,"ymag":1.5,"znear":0,"zfar":9}}])");
  const std::vector<scene::NamedCamera> cameras = scene_cameras(scene::PosedScene(open()));
  ASSERT_EQ(cameras.size(), 2U);
  for (const scene::NamedCamera& named : cameras) {
    EXPECT_CLOSE(named.camera.target, 0.2, 0.3, 0);
    EXPECT_CLOSE(named.camera.up, 0, 1, 0);
  }
  EXPECT_NEAR(cameras[0].camera.fov, 30, 1e-4);
  EXPECT_TRUE(cameras[1].camera.orthographic);
  EXPECT_NEAR(4 * std::tan(glm::radians(cameras[1].camera.fov) / 2), 1.5, 1e-4);
}

TEST_F(GltfAnimation, ACameraBeyondTheRangeOfFloatsIsLeftOut) {
  g_.set("nodes", R"([{"mesh":0,"camera":0}])");
  for (const std::string height : {"3e38", "1e-40"}) {
    g_.set("cameras", R"([{"type":"orthographic","orthographic":{"ymag":)" + height + "}}]");
    const scene::Scene scene = open();
    EXPECT_TRUE(scene_cameras(scene::PosedScene(scene)).empty());
    EXPECT_TRUE(contains(scene.models[{0}].warnings.at(0), "cameras[0]"));
  }
}

TEST_F(GltfAnimation, LightsShineDownTheirNodesNegativeZ) {
  g_.set("extensions", R"({"KHR_lights_punctual":{"lights":[
      {"type":"spot","color":[1,0.5,0],"intensity":40,"range":7,"spot":{"outerConeAngle":1.0471976}}]}})");
  g_.set("nodes", R"([{"mesh":0,"translation":[1,2,3],"rotation":[-0.7071068,0,0,0.7071068],"scale":[5,5,5],
                       "extensions":{"KHR_lights_punctual":{"light":0}}}])");
  const scene::PosedScene posed(open());
  ASSERT_EQ(posed.lights().size(), 1U);
  const scene::Light light = world_light(posed, *posed.lights().begin());
  EXPECT_EQ(light.kind, scene::Light::Kind::kSpot);
  EXPECT_CLOSE(vec3(light.position), 1, 2, 3);
  EXPECT_CLOSE(light.direction, 0, -1, 0);
  EXPECT_CLOSE(light.color * light.intensity, 40, 20, 0);
  EXPECT_CLOSE(vec3(light.inner_angle, light.outer_angle, light.range), 0, 60, 7);
}

}  // namespace
}  // namespace lucida::test
