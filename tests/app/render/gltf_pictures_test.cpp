// Pictures of glTF materials and animated properties against the extensions' formulas.
#include <glm/trigonometric.hpp>

#include "app/io/reading/load.h"
#include "kernels/core/format.h"
#include "tests/app/render/shoot.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"

namespace lucida::render {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(GltfPictures);

/// A triangle around the origin that faces +Z.
Gltf painted_triangle(const std::string& material) {
  Gltf g;
  g.floats("VEC3", {-9, -9, 0, 18, -9, 0, -9, 18, 0});
  return g.primitive(R"("attributes":{"POSITION":1},"material":0)").set("materials", "[{" + material + "}]");
}

scene::Scene opened(const Gltf& g) {
  const TempFolder folder;
  return io::load_scene(folder.write("a.glb", g.glb()).string());
}

/// Keys at 0 and 2 seconds.
void point_to(Gltf& g, const std::string& pointer, const std::string& type,
              const std::vector<float>& values) {
  g.set("animations", R"([{"samplers":[{"input":)" + g.floats("SCALAR", {0, 2}) + R"(,"output":)" +
                          g.floats(type, values) + R"(}],"channels":[{"sampler":0,"target":{"path":"pointer",
                          "extensions":{"KHR_animation_pointer":{"pointer":")" +
                          pointer + R"("}}}}]}])");
}

Settings seen_aslant(float degrees, const std::string& sky) {
  Settings settings = looking_down_z();
  settings.env.source = sky;
  settings.camera.eye = 5.0F * vec3(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees)));
  settings.camera.shutter = 0;
  return settings;
}

float red_of(const Device& device, const Gltf& g, const Settings& settings, double seconds = -1) {
  return mean_red(fresh_pixels(device, opened(g), {seconds}, settings, {4, 4}, 256));
}

constexpr const char* kBlackMirror =
    R"("pbrMetallicRoughness":{"baseColorFactor":[0,0,0,1],"metallicFactor":0,"roughnessFactor":0})";

TEST_P(GltfPictures, AHugeIndexFollowsSchlickFromTheSpecularColour) {
  for (const int ior : {0, 1000}) {
    const Gltf g = painted_triangle(formatted(R"({},"extensions":{{"KHR_materials_ior":{{"ior":{}}},
        "KHR_materials_specular":{{"specularColorFactor":[0.04,0.04,0.04]}}}})",
                                              kBlackMirror, ior));
    for (const float degrees : {0.0F, 60.0F, 80.0F}) {
      const double schlick = 0.04 + 0.96 * std::pow(1 - std::cos(glm::radians(degrees)), 5);
      EXPECT_NEAR(red_of(device, g, seen_aslant(degrees, "1,1,1")), schlick, 0.02 * schlick) << ior;
    }
  }
}

TEST_P(GltfPictures, AHugeIndexNeitherMakesNorLosesLight) {
  for (const float roughness : {0.3F, 0.7F}) {
    const Gltf g =
        painted_triangle(formatted(R"("pbrMetallicRoughness":{{"metallicFactor":0,"roughnessFactor":{}}},
        "extensions":{{"KHR_materials_ior":{{"ior":1000}},
        "KHR_materials_specular":{{"specularColorFactor":[0.04,0.04,0.04]}}}})",
                                   roughness));
    for (const float degrees : {0.0F, 75.0F})
      EXPECT_NEAR(red_of(device, g, seen_aslant(degrees, "1,1,1")), 1, 0.02) << roughness;
  }
}

TEST_P(GltfPictures, AClearcoatDimsTheEmissionUnderIt) {
  const Gltf g = painted_triangle(std::string(kBlackMirror) + R"(,"emissiveFactor":[1,1,1],
      "extensions":{"KHR_materials_clearcoat":{"clearcoatFactor":0.5}})");
  // Fresnel's equations for an index of 1.5.
  EXPECT_NEAR(red_of(device, g, seen_aslant(0, "none")), 1 - 0.5 * 0.04, 1e-3);
  EXPECT_NEAR(red_of(device, g, seen_aslant(80, "none")), 1 - 0.5 * 0.3877, 2e-3);
}

TEST_P(GltfPictures, OneRendererFollowsAMaterialAndALightThroughTime) {
  Gltf glowing = painted_triangle(kBlackMirror);
  point_to(glowing, "/materials/0/emissiveFactor", "VEC3", {0, 0, 0, 2, 0, 0});
  Gltf lit = painted_triangle(R"("pbrMetallicRoughness":{"metallicFactor":0},
      "extensions":{"KHR_materials_specular":{"specularFactor":0}})");
  lit.set("extensions", R"({"KHR_lights_punctual":{"lights":[{"type":"directional","intensity":0}]}})");
  lit.set("nodes", R"([{"mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}}])");
  point_to(lit, "/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR", {0, 2 * kPi});
  for (const Gltf& g : {glowing, lit}) {
    const scene::Scene scene = opened(g);
    Renderer renderer(device);
    for (const double seconds : {0.0, 1.0, 1.5, -1.0, 0.5}) {
      renderer.sync(scene, {seconds});
      renderer.configure(seen_aslant(0, "none"), {2, 2});
      EXPECT_NEAR(mean_red(pixels_after(device, renderer, 16)), std::max(seconds, 0.0), 1e-3) << seconds;
    }
  }
}

TEST_P(GltfPictures, PropertiesHoldStillWhileTheShutterIsOpen) {
  Gltf g = painted_triangle(std::string(kBlackMirror) + R"(,"emissiveFactor":[1,1,1])");
  point_to(g, "/nodes/0/extensions/KHR_node_visibility/visible", "SCALAR", {0, 1});
  Settings settings = seen_aslant(0, "none");
  settings.camera.shutter = 1;
  settings.scene.fps = 1;
  EXPECT_EQ(red_of(device, g, settings, 1.5), 0);
  EXPECT_EQ(red_of(device, g, settings, 2), 1);
}

}  // namespace
}  // namespace lucida::render
