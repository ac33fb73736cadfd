// KHR_animation_pointer and KHR_node_visibility against values worked out by hand.
#include "app/scene/material_edits.h"
#include "app/scene/models.h"
#include "app/scene/node_edits.h"
#include "app/scene/properties.h"
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

class GltfPointer : public SceneFiles {
 protected:
  static constexpr const char* kHidden = R"("extensions":{"KHR_node_visibility":{"visible":false}})";

  /// Adds a channel with keys at 0 and 2 seconds, and opens the file.
  scene::Scene animate(const std::string& pointer, const std::string& type,
                       const std::vector<float>& values) {
    const std::string comma = count_ == 0 ? "" : ",";
    samplers_ += comma + R"({"input":)" + g_.floats("SCALAR", {0, 2}) + R"(,"output":)" +
                 g_.floats(type, values) + "}";
    channels_ += comma + R"({"sampler":)" + std::to_string(count_++) +
                 R"(,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":")" +
                 pointer + R"("}}}})";
    g_.set("animations", R"([{"samplers":[)" + samplers_ + R"(],"channels":[)" + channels_ + "]}]");
    return load("a.glb", g_.set("extensionsRequired", R"(["KHR_animation_pointer"])").glb());
  }

  void paint(const std::string& material) {
    folder_.write("a.png", png(Image8({1, 1})));
    g_.primitive(R"("attributes":{"POSITION":0},"material":0)").set("materials", "[{" + material + "}]");
    g_.set("images", R"([{"uri":"a.png"}])").set("textures", R"([{"source":0}])");
  }
  static kernels::Material paint_at(const scene::Scene& scene, double seconds, u32 index = 0) {
    return with_materials_at(scene, {seconds}).materials[{index}].material;
  }

  scene::Scene with_light(const std::string& light) {
    g_.set("extensions", R"({"KHR_lights_punctual":{"lights":[{)" + light + "}]}}");
    g_.set("nodes", R"([{"mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}}])");
    return animate("/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR", {2, 6});
  }
  static scene::Light last_light(const scene::Scene& scene, double seconds) {
    const scene::PosedScene posed(scene, {seconds});
    return world_light(posed, *posed.lights().rbegin());
  }

  Gltf g_;

 private:
  std::string samplers_, channels_;
  int count_ = 0;
};

TEST_F(GltfPointer, MovesANodeAndItsMorphTargets) {
  EXPECT_CLOSE(corner(animate("/nodes/0/translation", "VEC3", {0, 0, 0, 4, 0, 0}), 0, 0, 0, {1}), 2, 0, 0);
  const std::string up = g_.floats("VEC3", {0, 1, 0, 0, 1, 0, 0, 1, 0});
  const std::string out = g_.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
  g_.primitive(R"("attributes":{"POSITION":0},"targets":[{"POSITION":)" + up + R"(},{"POSITION":)" + out +
               "}]");
  EXPECT_CLOSE(corner(animate("/nodes/0/weights/1", "SCALAR", {0, 1}), 0, 0, 0, {1}), 2, 0, 0.5);
  EXPECT_CLOSE(corner(animate("/nodes/0/weights", "SCALAR", {0, 0, 2, 1}), 0, 0, 0, {1}), 2, 1, 0.5);
}

TEST_F(GltfPointer, ChangesAMaterialFromItsValuesAtRest) {
  paint(R"("alphaMode":"BLEND","emissiveTexture":{"index":0},"extensions":{
      "KHR_materials_emissive_strength":{"emissiveStrength":4},
      "KHR_materials_volume":{"thicknessFactor":1,"attenuationColor":[0.5,0.25,1],"attenuationDistance":9}})");
  animate("/materials/0/pbrMetallicRoughness/baseColorFactor", "VEC4", {1, 0, 0, 1, 0, 0, 1, 0});
  animate("/materials/0/pbrMetallicRoughness/roughnessFactor", "SCALAR", {0, 8});
  animate("/materials/0/emissiveFactor", "VEC3", {0, 0, 0, 0, 1, 0});
  const scene::Scene scene =
      animate("/materials/0/extensions/KHR_materials_volume/attenuationDistance", "SCALAR", {1, 5});
  EXPECT_TRUE(scene.models[{0}].warnings.empty());
  EXPECT_EQ(with_materials_at(scene, {}), scene);

  const kernels::Material m = paint_at(scene, 0.5);
  EXPECT_CLOSE(vec4(m.base_color, m.alpha), 0.75, 0, 0.25, 0.75);
  EXPECT_CLOSE(vec4(m.emission, m.roughness), 0, 1, 0, 1);
  EXPECT_TRUE(m.has_map(kernels::kEmissionMap));
  EXPECT_CLOSE(exp(-2.0F * m.medium.absorption), 0.5, 0.25, 1);
}

TEST_F(GltfPointer, EachFactorEndsWhereTheReaderWouldPutIt) {
  const std::vector<std::string> factors = {"specular/specularFactor",
                                            "ior/ior",
                                            "transmission/transmissionFactor",
                                            "clearcoat/clearcoatFactor",
                                            "clearcoat/clearcoatRoughnessFactor",
                                            "sheen/sheenRoughnessFactor",
                                            "anisotropy/anisotropyStrength",
                                            "anisotropy/anisotropyRotation",
                                            "iridescence/iridescenceFactor",
                                            "iridescence/iridescenceIor",
                                            "iridescence/iridescenceThicknessMinimum",
                                            "iridescence/iridescenceThicknessMaximum",
                                            "diffuse_transmission/diffuseTransmissionFactor",
                                            "volume/thicknessFactor"};
  // The channels add up, and each step is compared with a file that has the values so far.
  std::map<std::string, std::string> extensions;
  for (const std::string& factor : factors) {
    const float value = factor.ends_with("or") && !factor.ends_with("Factor") ? 1.25F : 0.25F;
    paint("");
    const scene::Scene moving =
        animate("/materials/0/extensions/KHR_materials_" + factor, "SCALAR", {value, value});
    std::string& members = extensions[factor.substr(0, factor.find('/'))];
    members += (members.empty() ? "\"" : ",\"") + factor.substr(factor.find('/') + 1) +
               "\":" + std::to_string(value);
    std::string all = R"("other":{})";
    for (const auto& [name, text] : extensions)
      all.append(",\"KHR_materials_").append(name).append("\":{").append(text) += '}';
    paint(R"("extensions":{)" + all + "}");
    EXPECT_TRUE(paint_at(moving, 1) == paint_at(load("b.glb", g_.glb()), -1)) << factor;
  }
}

TEST_F(GltfPointer, SlidesATextureInBothItsSlots) {
  paint(R"("pbrMetallicRoughness":{"metallicRoughnessTexture":{"index":0,
      "extensions":{"KHR_texture_transform":{"scale":[2,3]}}},"baseColorTexture":{"index":0}})");
  const scene::Scene scene =
      with_materials_at(animate("/materials/0/pbrMetallicRoughness/metallicRoughnessTexture/extensions/"
                                "KHR_texture_transform/offset",
                                "VEC2", {0, 0, 1, 0.5}),
                        {1});
  const auto lookup = [&scene](kernels::Map slot) {
    return scene.textures[{scene.materials[{0}].material.maps[slot]}].transform * vec3(1);
  };
  EXPECT_CLOSE(lookup(kernels::kRoughnessMap), 2.5, 3.25);
  EXPECT_CLOSE(lookup(kernels::kMetallicMap), 2.5, 3.25);
  EXPECT_CLOSE(lookup(kernels::kBaseColorMap), 1, 1);
}

TEST_F(GltfPointer, TheUsersChangesStayOnTop) {
  paint("");
  with_light(R"("type":"point")");
  animate("/materials/0/pbrMetallicRoughness/roughnessFactor", "SCALAR", {0, 1});
  scene::Scene scene = animate("/materials/0/pbrMetallicRoughness/metallicFactor", "SCALAR", {0, 1});
  set_material_changes(scene, {0}, {{"roughness", 0.125}});
  EXPECT_CLOSE(vec2(paint_at(scene, 1).roughness, paint_at(scene, 1).metallic), 0.125, 0.5);

  const scene::PosedScene posed(scene, {1});
  scene::Light light = last_light(scene, 1);
  light.color = {1, 0, 0};
  set_world_light(scene, posed, *posed.lights().begin(), light);
  EXPECT_CLOSE(last_light(scene, 2).color * last_light(scene, 2).intensity, 6, 0, 0);
}

TEST_F(GltfPointer, ALightThatIsOffAtRestComesOn) {
  with_light(R"("type":"spot","intensity":0,"color":[0.5,0.25,0])");
  const scene::Scene scene =
      animate("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", "SCALAR", {0, kPi / 3});
  EXPECT_EQ(last_light(scene, -1).intensity, 0);
  const scene::Light light = last_light(scene, 1);
  EXPECT_CLOSE(vec4(light.color * light.intensity, light.outer_angle), 2, 1, 0, 30);

  scene::PosedScene posed(scene, {0});
  EXPECT_EQ(posed.update(scene, {1}), std::vector{*posed.lights().begin()});
}

TEST_F(GltfPointer, AnAddedModelIsAnimatedInTheScenesUnits) {
  paint("");
  with_light(R"("type":"point")");
  const scene::Scene added = animate("/materials/0/pbrMetallicRoughness/roughnessFactor", "SCALAR", {0, 1});
  scene::Scene scene = load("b.glb", Gltf().glb());
  scene.models.edit({0}).metres_per_unit = 0.1;
  const Id<scene::Model> model = append(scene, added);
  EXPECT_FLOAT_EQ(last_light(scene, 1).intensity, 400);
  EXPECT_CLOSE(vec2(paint_at(scene, 1, 0).roughness, paint_at(scene, 1, 1).roughness), 1, 0.5);

  delete_nodes(scene, scene::PosedScene(scene), std::vector{scene.models[model].root});
  EXPECT_TRUE(scene.animations.empty());
}

TEST_F(GltfPointer, ZoomsACameraThatIsHidden) {
  g_.set("cameras", R"([{"type":"perspective","perspective":{"yfov":1,"znear":1}}])");
  g_.set("nodes", R"([{"mesh":0},{"mesh":0,"children":[2],)" + std::string(kHidden) + R"(},{"camera":0}])");
  g_.set("scenes", R"([{"nodes":[0,1]}])");
  animate("/cameras/0/perspective/znear", "SCALAR", {1, 2});
  scene::Scene scene = animate("/cameras/0/perspective/yfov", "SCALAR", {kPi / 6, kPi / 2});
  EXPECT_TRUE(scene.models[{0}].warnings.empty());
  EXPECT_EQ(triangle_count(scene), 1U);
  EXPECT_NEAR(scene_cameras(scene::PosedScene(scene, {1})).at(0).camera.fov, 60, 1e-3);

  scene = animate("/nodes/1/extensions/KHR_node_visibility/visible", "SCALAR", {0, 1});
  const std::vector<scene::NamedCamera> cameras = scene_cameras(scene::PosedScene(scene));
  ASSERT_EQ(cameras.size(), 1U);
  scene.nodes.edit(scene.nodes[cameras[0].node].parent).hidden = true;
  EXPECT_TRUE(scene_cameras(scene::PosedScene(scene)).empty());
}

TEST_F(GltfPointer, AHiddenCameraLeavesTheOthersTheirNumbers) {
  g_.set("cameras", R"([{"name":"hidden","type":"perspective","perspective":{"yfov":1,"znear":1}},
                        {"name":"shown","type":"perspective","perspective":{"yfov":1,"znear":1}}])");
  g_.set("nodes", R"([{"mesh":0},{"camera":0,)" + std::string(kHidden) + R"(},{"camera":1}])");
  g_.set("scenes", R"([{"nodes":[0,1,2]}])");
  const scene::Scene scene = animate("/cameras/0/perspective/yfov", "SCALAR", {1, 2});
  const std::vector<scene::NamedCamera> cameras = scene_cameras(scene::PosedScene(scene));
  ASSERT_EQ(cameras.size(), 2U);
  EXPECT_EQ(cameras[0].name, "shown");
  EXPECT_EQ(cameras[1].name, "hidden");
}

TEST_F(GltfPointer, ShowsWhatIsHiddenAtRest) {
  g_.set("nodes", R"([{"children":[1],)" + std::string(kHidden) + R"(},{"mesh":0}])");
  const scene::Scene scene = animate("/nodes/0/extensions/KHR_node_visibility/visible", "SCALAR", {0, 1});
  scene::PosedScene posed;
  for (const auto& [seconds, triangles] : std::map<double, u64>{{-1, 0}, {1.9, 0}, {2, 1}}) {
    posed.update(scene, {seconds});
    EXPECT_EQ(posed.triangles(), triangles) << seconds;
  }
}

TEST_F(GltfPointer, HidesASkinnedMeshAwayFromItsSkeleton) {
  g_ = bending_strip();
  const scene::Scene scene = animate("/nodes/1/extensions/KHR_node_visibility/visible", "SCALAR", {1, 0});
  EXPECT_EQ(scene::PosedScene(scene, {1}).triangles(), 4U);
  EXPECT_EQ(scene::PosedScene(scene, {2}).triangles(), 0U);
}

TEST_F(GltfPointer, ABadPointerCostsOnlyItsChannel) {
  paint("");
  animate("/nodes/7/scale", "VEC3", {1, 1, 1, 1, 1, 1});
  animate("/nodes/0/extras/speed", "SCALAR", {0, 1});
  animate("/materials/0/emissiveFactor", "SCALAR", {0, 1});
  const scene::Scene scene = animate("/nodes/0/translation", "VEC3", {0, 0, 0, 4, 0, 0});
  const std::vector<std::string>& warnings = scene.models[{0}].warnings;
  ASSERT_EQ(warnings.size(), 3U);
  EXPECT_TRUE(contains(warnings[0], "nodes[7], which does not exist"));
  EXPECT_TRUE(contains(warnings[1], "/nodes/0/extras/speed"));
  EXPECT_TRUE(contains(warnings[2], "does not suit its target"));
  EXPECT_CLOSE(corner(scene, 0, 0, 0, {1}), 2, 0, 0);
}

TEST_F(GltfPointer, ALaterMinimumVersionIsRefusedByName) {
  EXPECT_EQ(triangle_count(load("a.glb", g_.set("asset", R"({"version":"2.1","minVersion":"2.0"})").glb())),
            1U);
  EXPECT_TRUE(contains(refusal("a.glb", g_.set("asset", R"({"version":"2.1","minVersion":"2.1"})").glb()),
                       "needs glTF 2.1"));
}

}  // namespace
}  // namespace lucida::test
