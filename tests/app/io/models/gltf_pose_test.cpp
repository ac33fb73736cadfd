// glTF animations, skins, morph targets, cameras and lights against values worked out by hand.
#include <glm/trigonometric.hpp>

#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

class GltfPose : public SceneFiles {
 protected:
  Scene at(double seconds) const { return load("a.glb", g_.glb(), {"", "", seconds}); }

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

TEST_F(GltfPose, KeysAreInterpolatedAndClamped) {
  const std::string keys = g_.floats("VEC3", {2, 0, 0, 6, 0, 0});
  animate(0, "translation", "LINEAR", keys);
  for (const auto& [seconds, x] : std::map<double, double>{{-1, 0}, {0, 2}, {1.5, 3}, {99, 6}}) {
    EXPECT_CLOSE(corner(at(seconds), 0, 0, 0), x, 0, 0) << seconds;
  }
  animate(0, "translation", "STEP", keys);
  EXPECT_CLOSE(corner(at(2.9), 0, 0, 0), 2, 0, 0);
  // A cubic spline reproduces x = t^3 from its values and slopes.
  animate(0, "translation", "CUBICSPLINE",
          g_.floats("VEC3", {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}));
  EXPECT_CLOSE(corner(at(1.5), 0, 0, 0), 3.375, 0, 0);
}

TEST_F(GltfPose, RotationsTakeTheShortArcAtAnEvenPace) {
  animate(0, "rotation", "LINEAR", g_.floats("VEC4", {0, 0, 0, 1, 0, 0, -0.8660254, -0.5}));  // 120 degrees
  EXPECT_CLOSE(corner(at(1.5), 0, 0, 1), 0.8660, 0.5, 0);
}

TEST_F(GltfPose, AnAnimationIsChosenByNameOrIndex) {
  animate(0, "scale", "LINEAR", g_.floats("VEC3", {4, 4, 4, 4, 4, 4}));
  for (const char* name : {"Walk", "walk", "0"})
    EXPECT_CLOSE(corner(load("a.glb", g_.glb(), {"", name, 0}), 0, 0, 1), 4);
  EXPECT_TRUE(contains(refusal("a.glb", g_.glb(), {"", "Run", 0}), "the file has \"Walk\""));
}

TEST_F(GltfPose, AnAnimationLastsUntilItsLastKey) {
  animate(0, "scale", "LINEAR", g_.floats("VEC3", {4, 4, 4, 4, 4, 4}));
  EXPECT_EQ(at(-1).animation_seconds, std::vector{3.0});
  const Scene broken = load("a.glb", replaced(g_.glb(), R"("input":2)", R"("input":9)"));
  EXPECT_EQ(broken.animation_seconds, std::vector{0.0});
  EXPECT_TRUE(contains(broken.warnings.at(0), "animations[0].samplers[0].input"));
}

TEST_F(GltfPose, MorphWeightsComeFromTheMeshTheNodeOrTheAnimation) {
  g_.floats("VEC3", {0, 0, 8, 0, 0, 0, 0, 0, 0});
  g_.set("meshes",
         R"([{"weights":[0.25],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1}]}]}])");
  g_.set("nodes", R"([{"mesh":0,"children":[1]},{"mesh":0,"weights":[1]}])");
  animate(0, "weights", "LINEAR", g_.floats("SCALAR", {0, 1}));
  EXPECT_CLOSE(corner(at(-1), 0, 0, 0), 0, 0, 2);
  EXPECT_CLOSE(corner(at(-1), 1, 0, 0), 0, 0, 8);
  EXPECT_CLOSE(corner(at(2), 0, 0, 0), 0, 0, 4);
}

TEST_F(GltfPose, JointsAlonePlaceASkinnedMesh) {
  g_.packed(bytes_of<u8>({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}),
            R"("componentType":5121,"type":"VEC4","count":3)");
  g_.floats("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0});
  g_.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                     1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  g_.primitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2})");
  g_.set("skins", R"([{"joints":[1,2],"inverseBindMatrices":3}])").set("scenes", R"([{"nodes":[0,1]}])");
  g_.set("nodes", R"([{"mesh":0,"skin":0,"translation":[99,0,0]},{"children":[2]},{"translation":[0,1,0]}])");
  animate(2, "translation", "LINEAR", g_.floats("VEC3", {0, 1, 0, 0, 1, 4}));
  EXPECT_CLOSE(area_vector(at(-1)), 0, 0, 0.5);
  EXPECT_CLOSE(corner(at(3), 0, 0, 0), 0, 0, 0);
  EXPECT_CLOSE(corner(at(3), 0, 0, 1), 1, 0, 2);
  EXPECT_CLOSE(corner(at(3), 0, 0, 2), 0, 1, 4);
  g_.set("skins", R"([{"joints":[1]}])");
  EXPECT_TRUE(contains(refusal("a.glb", g_.glb()), "names a joint that the skin lacks"));
}

TEST_F(GltfPose, CamerasKeepTheirViewAndAimAtTheModel) {
  g_.set("nodes", R"([{"mesh":0,"children":[1,2]},{"camera":0,"translation":[0.2,0.3,5],"scale":[3,3,3]},
                      {"camera":1,"translation":[0.2,0.3,-4],"rotation":[0,1,0,0]}])");
  g_.set("cameras", R"([{"type":"perspective","perspective":{"yfov":0.5235988,"znear":0.1}},
                        {"type":"orthographic","orthographic":{"xmag":2,"ymag":1.5,"znear":0,"zfar":9}}])");
  const Scene scene = at(-1);
  ASSERT_EQ(scene.cameras.size(), 2U);
  for (const NamedCamera& named : scene.cameras) {
    EXPECT_CLOSE(named.camera.target, 0.2, 0.3, 0);
    EXPECT_CLOSE(named.camera.up, 0, 1, 0);
  }
  EXPECT_NEAR(scene.cameras[0].camera.fov, 30, 1e-4);
  EXPECT_TRUE(scene.cameras[1].camera.orthographic);
  EXPECT_NEAR(4 * std::tan(glm::radians(scene.cameras[1].camera.fov) / 2), 1.5, 1e-4);
}

TEST_F(GltfPose, ACameraBeyondTheRangeOfFloatsIsLeftOut) {
  g_.set("nodes", R"([{"mesh":0,"camera":0}])");
  for (const std::string height : {"3e38", "1e-40"}) {
    g_.set("cameras", R"([{"type":"orthographic","orthographic":{"ymag":)" + height + "}}]");
    const Scene scene = at(-1);
    EXPECT_TRUE(scene.cameras.empty());
    EXPECT_TRUE(contains(scene.warnings.at(0), "cameras[0]"));
  }
}

TEST_F(GltfPose, LightsShineDownTheirNodesNegativeZ) {
  g_.set("extensions", R"({"KHR_lights_punctual":{"lights":[
      {"type":"spot","color":[1,0.5,0],"intensity":40,"range":7,"spot":{"outerConeAngle":1.0471976}}]}})");
  g_.set("nodes", R"([{"mesh":0,"translation":[1,2,3],"rotation":[-0.7071068,0,0,0.7071068],"scale":[5,5,5],
                       "extensions":{"KHR_lights_punctual":{"light":0}}}])");
  const PunctualLight light = at(-1).lights.at(0);
  EXPECT_EQ(light.kind, PunctualLight::Kind::kSpot);
  EXPECT_CLOSE(light.position, 1, 2, 3);
  EXPECT_CLOSE(light.direction, 0, -1, 0);
  EXPECT_CLOSE(light.intensity, 40, 20, 0);
  EXPECT_CLOSE(vec3(light.cos_inner, light.cos_outer, light.range), 1, 0.5, 7);
}

}  // namespace
}  // namespace lucida::test
