// The nodes that a glTF file's nodes become.
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

class GltfHierarchy : public SceneFiles {
 protected:
  /// Mesh 0 is one triangle. Mesh 1 is one of each material, and mesh 2 is those two skinned to joint 0.
  GltfHierarchy() {
    g_.floats("VEC4", std::vector<float>(12, 0));
    g_.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    g_.floats("VEC3", {0, 0, 1, 0, 0, 2});
    const std::string pair =
        R"([{"attributes":{"POSITION":0@},"material":0},{"attributes":{"POSITION":0@},"material":1}])";
    g_.set("meshes",
           R"([{"primitives":[{"attributes":{"POSITION":0},"material":0}]},{"name":"pair","primitives":)" +
               replaced(pair, "@", "") + R"(},{"primitives":)" +
               replaced(pair, "@", R"(,"JOINTS_0":1,"WEIGHTS_0":2)") + "}]");
    g_.set("materials", R"([{"name":"red"},{"name":"blue"}])").set("scenes", "[]");
    g_.set("cameras", R"([{"name":"lens","type":"perspective","perspective":{"yfov":1}}])");
    g_.set("extensions", R"({"KHR_lights_punctual":{"lights":[{"type":"point"}]}})");
  }

  /// COPIES and LIGHT stand for the extensions that give a node two copies, or a light.
  scene::Scene with(std::string nodes) {
    nodes = replaced(nodes, "COPIES",
                     R"("extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":3}}})");
    nodes = replaced(nodes, "LIGHT", R"("extensions":{"KHR_lights_punctual":{"light":0}})");
    return load("My Truck.v2.glb", g_.set("nodes", nodes).glb());
  }

  Gltf g_;
};

TEST_F(GltfHierarchy, MeshesSitOnLeavesUnderARootNamedAfterTheFile) {
  const scene::Scene scene =
      with(R"([{"name":"wheel","mesh":0},{"name":"body","mesh":0,"children":[0,2,3]},{"mesh":1},{}])");
  EXPECT_EQ(scene.nodes[scene.models[{0}].root].name, "My Truck.v2");
  EXPECT_EQ(outline(scene), "body(wheel [red] pair([red] [blue]) nodes[3])");
  EXPECT_EQ(scene.meshes.size(), 1U);
}

TEST_F(GltfHierarchy, ChildrenFollowTheirParent) {
  scene::Scene scene = with(R"([{"name":"body","mesh":1,"children":[1]},{"mesh":0,"translation":[1,0,0]}])");
  scene.nodes.edit(scene.nodes[mesh_nodes(scene).at(0)].parent).pose = {.move = {0, 0, 5},
                                                                        .rotate = {0, 0, 90}};
  EXPECT_CLOSE(corner(scene, 1, 0, 1), 0, 1, 5);
  EXPECT_CLOSE(corner(scene, 2, 0, 1), 0, 2, 5);
}

TEST_F(GltfHierarchy, ALightOrACameraIsAPartOnlyBesideOtherContent) {
  EXPECT_EQ(
      outline(with(R"([{"name":"a",LIGHT,"children":[1]},{"name":"b","mesh":0,LIGHT},{"name":"c","camera":0},
                             {"name":"d","camera":0,LIGHT}])")),
      "a(b([light] [red])) c d([lens] [light])");
}

TEST_F(GltfHierarchy, CopiesAreChildrenAndTheirPartsGoByPrimitive) {
  EXPECT_EQ(outline(with(R"([{"name":"a","mesh":0,COPIES}])")), "a(a a)");
  const scene::Scene scene = with(R"([{"name":"a","mesh":1,COPIES},{"name":"b","mesh":0}])");
  EXPECT_EQ(outline(scene), "a(a([red] [blue]) a([red] [blue])) b");
  std::string order;
  for (int i = 0; i < 5; ++i)
    order +=
        scene.nodes[mesh_nodes(scene).at(i)].name + std::to_string(std::lround(corner(scene, i, 0, 0).z));
  EXPECT_EQ(order, "red1red2blue1blue2b0");
}

TEST_F(GltfHierarchy, ASkinnedMeshGoesToTheLowestNodeAboveItAndItsJoints) {
  g_.set("skins", R"([{"joints":[0]}])");
  const std::string joint = R"([{"name":"joint","translation":[0,0,3]},)";
  const scene::Scene apart = with(joint + R"({"name":"top","children":[0,2],"translation":[0,0,1]},
      {"name":"bag","children":[3],"scale":[9,9,9]},{"name":"fur","mesh":2,"skin":0,"translation":[9,9,9]}])");
  EXPECT_EQ(outline(apart), "top(joint bag fur fur)");
  EXPECT_CLOSE(corner(apart, 1, 0, 1), 1, 0, 4);
  EXPECT_EQ(apart.nodes[mesh_nodes(apart).at(0)].local, glm::dmat4x3(1));

  const scene::Scene above =
      with(joint + R"({"name":"fur","mesh":2,"skin":0,"children":[0],"translation":[0,0,1]}])");
  EXPECT_EQ(outline(above), "fur(joint [red] [blue])");
  EXPECT_CLOSE(corner(above, 1, 0, 1), 1, 0, 4);

  const scene::Scene itself = with(R"([{"name":"fur","mesh":2,"skin":0,"translation":[0,0,4]}])");
  EXPECT_EQ(outline(itself), "fur([red] [blue])");
  EXPECT_CLOSE(corner(itself, 1, 0, 1), 1, 0, 4);
}

TEST_F(GltfHierarchy, ASkinnedMeshIsCopiedAfterItsJointsHaveMovedIt) {
  g_.set("skins", R"([{"joints":[0]}])");
  const scene::Scene scene = with(R"([{"scale":[3,3,3]},{"mesh":2,"skin":0,"translation":[9,9,9],COPIES}])");
  EXPECT_CLOSE(corner(scene, 1, 0, 1), 3, 0, 2);
}

TEST_F(GltfHierarchy, ASkinWhoseRootIsScaledToNothingStillOpens) {
  g_.set("skins", R"([{"joints":[1]}])");
  const scene::Scene scene =
      with(R"([{"children":[1,2],"scale":[2,2,0]},{"translation":[1,0,5]},{"mesh":2,"skin":0}])");
  EXPECT_CLOSE(corner(scene, 0, 0, 1), 4, 0, 0);
}

TEST_F(GltfHierarchy, JointsOutsideTheSceneAreKeptWithoutTheirContent) {
  g_.set("skins", R"([{"joints":[2]}])").set("scenes", R"([{"nodes":[0,4]}])");
  const scene::Scene scene =
      with(R"([{"name":"fur","mesh":2,"skin":0},{"name":"rig","children":[2,3],"translation":[0,0,4]},
      {"name":"joint","mesh":0,LIGHT},{"name":"spare"},{"mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}])");
  EXPECT_EQ(outline(scene), "fur fur rig(joint)");
  EXPECT_EQ(triangle_count(scene), 2U);
  EXPECT_CLOSE(corner(scene, 0, 0, 1), 1, 0, 4);
}

}  // namespace
}  // namespace lucida::test
