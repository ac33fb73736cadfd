// Models that share a scene: their ids, names, units and up axes.
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "app/scene/models.h"
#include "tests/app/io/models/samples.h"
#include "tests/support/scene_rules.h"

namespace lucida::test {
namespace {

/// Each model here has a triangle whose second corner lies on its +X axis.
class SeveralModels : public SceneFiles {
 protected:
  scene::Scene gltf() const { return load("a.glb", Gltf().glb()); }
  scene::Scene obj() const { return load("a.obj", "v 0 0 3\nv 1 0 0\nv 0 2 0\nf 1 2 3\n"); }
  scene::Scene collada(const std::string& asset) const {
    return load("a.dae", replaced(kCollada, "<up_axis>Z_UP</up_axis>", asset));
  }

  /// kCollada's numbers, with these global settings in place of assimp's own.
  scene::Scene fbx(const std::map<std::string, std::string>& settings) const {
    Assimp::Importer importer;
    const std::string dae = replaced(kCollada, "Z_UP", "Y_UP");
    Assimp::Exporter exporter;
    const aiExportDataBlob* blob =
        exporter.ExportToBlob(importer.ReadFileFromMemory(dae.data(), dae.size(), 0, "dae"), "fbxa");
    std::string text(static_cast<const char*>(blob->data), blob->size);
    for (const auto& [key, value] : settings) {
      const std::size_t end = text.find('\n', text.find('"' + key + '"'));
      const std::size_t begin = text.rfind(',', end) + 1;
      text.replace(begin, end - begin, value);
    }
    return load("a.fbx", text);
  }

  /// Where that corner of the last model lies.
  static float reach(scene::Scene scene, std::initializer_list<scene::Scene> added) {
    for (const scene::Scene& model : added) append(scene, model);
    return corner(scene, static_cast<int>(added.size()), 0, 1).x;
  }
};

TEST_F(SeveralModels, AnAddedModelSharesItsDataAndPlaysAsItDidAlone) {
  folder_.write("a.png", png(Image8({1, 1}, {9, 8, 7, 255})));
  Gltf textured = bending_strip();
  textured.set("images", R"([{"uri":"a.png"}])").set("textures", R"([{"source":0}])");
  textured.set("materials", R"([{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}])");
  const scene::Scene strip = load("arm.glb", textured.glb());
  scene::Scene scene = io::load_scene("builtin:showcase");
  const scene::Scene before = scene;
  append(scene, strip);
  const Id<scene::Model> second = append(scene, strip);
  EXPECT_NO_THROW(check_scene(scene));
  EXPECT_EQ(before.models.size(), 1U);
  EXPECT_EQ(scene.nodes.size(), before.nodes.size() + 2 * strip.nodes.size());
  EXPECT_EQ(scene.nodes[scene.models[second].root].name, "arm 2");

  const std::vector<Id<scene::Node>> leaves = mesh_nodes(scene);
  const auto& instance = std::get<scene::MeshInstance>(scene.nodes[leaves.back()].content);
  const scene::NamedMaterial& named = scene.materials[instance.material];
  EXPECT_EQ(named.model, second);
  EXPECT_EQ(scene.meshes.find(instance.mesh), strip.meshes.find({0}));
  EXPECT_EQ(scene.images.find({scene.textures[{named.material.maps[kernels::kBaseColorMap]}].image}),
            strip.images.find({0}));

  scene.models.edit(second).clip = "Swell";
  const auto last = static_cast<int>(leaves.size() - 1);
  EXPECT_CLOSE(corner(scene, last - 1, 2, 2, {1, "Bend"}), 0, 1, 0);
  EXPECT_CLOSE(corner(scene, last, 2, 2, {1, "Bend"}), 2, 1, 1);
}

TEST_F(SeveralModels, ColladaOpensInMetresAndFbxInItsOwnUnit) {
  const scene::Scene inches = collada(R"(<unit meter="0.0254"/>)");
  EXPECT_FLOAT_EQ(reach(inches, {}), 0.0508F);
  EXPECT_EQ(inches.models[{0}].metres_per_unit, 1);
  const scene::Scene feet = fbx({{"UnitScaleFactor", "30.48"}});
  EXPECT_FLOAT_EQ(reach(feet, {}), 2);
  EXPECT_FLOAT_EQ(reach(gltf(), {feet}), 0.6096F);
  EXPECT_FLOAT_EQ(reach(feet, {inches}), 2.0F / 12);
}

TEST_F(SeveralModels, TheFirstModelGivesTheUnits) {
  const scene::Scene centimetres = fbx({{"UnitScaleFactor", "1"}});
  EXPECT_FLOAT_EQ(reach(gltf(), {centimetres}), 0.02F);
  EXPECT_FLOAT_EQ(reach(centimetres, {gltf()}), 100);
  EXPECT_FLOAT_EQ(reach(centimetres, {gltf(), centimetres}), 2);
  EXPECT_FLOAT_EQ(reach(centimetres, {obj()}), 1);
  EXPECT_FLOAT_EQ(reach(obj(), {centimetres, centimetres}), 0.02F);
  EXPECT_FLOAT_EQ(reach(obj(), {gltf()}), 1);

  scene::Scene empty;
  append(empty, centimetres);
  EXPECT_FLOAT_EQ(reach(empty, {}), 2);
}

TEST_F(SeveralModels, LightsMediaAndCamerasLookTheSameInOtherUnits) {
  Gltf g;
  g.primitive(R"("attributes":{"POSITION":0},"material":0)").set("scenes", "[]");
  g.set("materials", R"([{"extensions":{"KHR_materials_volume":
      {"thicknessFactor":1,"attenuationDistance":2,"attenuationColor":[0.5,0.5,0.5]}}}])");
  g.set("extensions", R"({"KHR_lights_punctual":{"lights":[{"type":"point","intensity":8,"range":5},
      {"type":"directional","intensity":3}]}})");
  g.set("cameras", R"([{"type":"orthographic","orthographic":{"ymag":1.5}}])");
  g.set("nodes",
        R"([{"mesh":0,"camera":0},{"translation":[0,0,2],"extensions":{"KHR_lights_punctual":{"light":0}}},
      {"extensions":{"KHR_lights_punctual":{"light":1}}}])");
  scene::Scene scene = fbx({{"UnitScaleFactor", "1"}});
  append(scene, load("a.glb", g.glb()));
  EXPECT_NO_THROW(check_scene(scene));
  const scene::PosedScene posed(scene);
  const scene::Light lamp = world_light(posed, *posed.lights().begin());
  EXPECT_FLOAT_EQ(lamp.intensity / length_squared(lamp.position), 2);
  EXPECT_FLOAT_EQ(lamp.range, 500);
  EXPECT_FLOAT_EQ(world_light(posed, *posed.lights().rbegin()).intensity, 3);
  EXPECT_CLOSE(exp(-200.0F * scene.materials[{1}].material.medium.absorption), 0.5, 0.5, 0.5);
  EXPECT_EQ(std::get<scene::CameraInstance>(scene.nodes[*posed.cameras().begin()].content).half_height, 150);
}

TEST_F(SeveralModels, AnUpAxisIsAnExactQuarterTurnAndNoEdit) {
  const scene::Scene loaded = obj();
  scene::Scene scene = loaded;
  set_up_axis(scene, {0}, scene::Axis::kY);
  EXPECT_TRUE(scene == loaded);
  set_up_axis(scene, {0}, scene::Axis::kZ);
  EXPECT_EQ(corner(scene, 0, 0, 0), vec3(0, 3, 0));
  EXPECT_EQ(corner(scene, 0, 0, 2), vec3(0, 0, -2));
  set_up_axis(scene, {0}, scene::Axis::kX);
  EXPECT_EQ(corner(scene, 0, 0, 1), vec3(0, 1, 0));
  EXPECT_EQ(corner(scene, 0, 0, 0), vec3(0, 0, 3));
  EXPECT_NO_THROW(check_scene(scene));
  set_up_axis(scene, {0}, scene::Axis::kY);
  EXPECT_TRUE(scene.nodes[{0}] == loaded.nodes[{0}]);
}

TEST_F(SeveralModels, AnUpAxisOverrulesTheOneThatAFileDeclares) {
  const std::map<scene::Axis, scene::Scene> declared = {
      {scene::Axis::kX, collada("<up_axis>X_UP</up_axis>")},
      {scene::Axis::kY, collada("<up_axis>Y_UP</up_axis>")},
      {scene::Axis::kZ, collada("<up_axis>Z_UP</up_axis>")}};
  for (const auto& [file_up, loaded] : declared) {
    EXPECT_EQ(loaded.models[{0}].file_up, file_up);
    for (const auto& [up, expected] : declared) {
      scene::Scene scene = loaded;
      set_up_axis(scene, {0}, up);
      EXPECT_EQ(scene == loaded, up == file_up);
      for (int c = 0; c < 3; ++c) EXPECT_EQ(corner(scene, 0, 0, c), corner(expected, 0, 0, c));
    }
  }

  scene::Scene scene = gltf();
  const Id<scene::Model> added = append(
      scene, fbx({{"UnitScaleFactor", "100"}, {"UpAxis", "2"}, {"FrontAxis", "1"}, {"FrontAxisSign", "-1"}}));
  EXPECT_EQ(scene.models[added].up, scene::Axis::kZ);
  EXPECT_CLOSE(corner(scene, 1, 0, 2), 0, 3, -1);
  set_up_axis(scene, added, scene::Axis::kY);
  EXPECT_CLOSE(corner(scene, 1, 0, 2), 0, 1, 3);
}

}  // namespace
}  // namespace lucida::test
