// Scenes of several models: --add, --up, and the hierarchy that `info` lists.
#include "tests/app/cli/program.h"
#include "tests/support/gltf.h"

namespace lucida::test {
namespace {

class Models : public Program {
 protected:
  Models() {
    folder.write("square.obj", kSquareObj);
    std::filesystem::copy(LUCIDA_FIXTURES "/0.1/truck.gltf", folder.path() / "My Truck.GLTF");
  }

  using Rows = std::vector<std::pair<std::string, int>>;

  Rows nodes(const std::string& arguments) const {
    Rows rows;
    const nlohmann::json json = report("info " + arguments);
    for (const nlohmann::json& node : json.at("nodes"))
      rows.emplace_back(node.at("path"), node.at("triangles"));
    return rows;
  }
};

TEST_F(Models, InfoListsTheFilesNodesWithTheirOwnTriangles) {
  // The truck has two boxes of its own, and the other meshes one.
  const Rows truck = {
      {"truck", 24}, {"truck/wheel", 12}, {"truck/wheel", 12}, {"truck/load", 0}, {"truck/load/crate", 12},
      {"crate", 12}, {"crate", 12},       {"floor", 12},       {"lamp", 0},       {"spot", 0},
      {"rig", 0},    {"rig/view", 0}};
  EXPECT_EQ(nodes("My*"), truck);
  EXPECT_NE(run("info My*").out.find("\n      crate  12 triangles\n"), std::string::npos) << read("stdout");

  Rows both = truck;
  both.emplace_back("My Truck 2", 0);
  for (const auto& [path, triangles] : truck) both.emplace_back("My Truck 2/" + path, triangles);
  EXPECT_EQ(nodes("My* --add My*"), both);
}

TEST_F(Models, TheTextTreeIsCutShortAndADeepOneStaysSmall) {
  constexpr int kDepth = 2000;
  std::string chain = "[";
  for (int i = 1; i < kDepth; ++i) chain += R"({"name":"link","children":[)" + std::to_string(i) + "]},";
  folder.write("chain.glb", Gltf().set("nodes", chain + R"({"name":"end","mesh":0}])").glb());
  const Rows rows = nodes("chain.glb");
  ASSERT_EQ(rows.size(), kDepth);
  EXPECT_TRUE(rows.back().first.starts_with(".../link/") && rows.back().first.ends_with("/link/end"));
  EXPECT_EQ(rows.back().second, 1);
  EXPECT_NE(run("info chain.glb").out.find("and 1,960 more"), std::string::npos);
}

TEST_F(Models, UpTurnsOnlyTheOpenedModel) {
  folder.write("mast.obj", "v 0 0 0\nv 1 0 0\nv 0 2 5\nf 1 2 3\n");
  EXPECT_EQ(report("info mast.obj --up Z").at("bounds"),
            nlohmann::json::parse(R"({"min": [0, 0, -2], "max": [1, 5, 0]})"));
  EXPECT_EQ(report("info mast.obj --up x").at("bounds"),
            nlohmann::json::parse(R"({"min": [-2, 0, 0], "max": [0, 1, 5]})"));
  EXPECT_EQ(report("info square.obj --up z --add mast.obj").at("bounds"),
            nlohmann::json::parse(R"({"min": [-1, 0, -1], "max": [1, 2, 5]})"));
}

TEST_F(Models, ACaptureKeepsThemAndTakesMore) {
  const nlohmann::json json = report("render square.obj --up z --add My* --size 12x8 --spp 2 -o a.exr");
  EXPECT_EQ(json.at("triangles"), 2 + 96);
  report("render a.exr -o b.exr");
  EXPECT_TRUE(same_but_for_rounding(picture("b.exr"), picture("a.exr")));
  EXPECT_EQ(report("info a.exr --add square.obj --add builtin:cornell").at("triangles"), 2 + 96 + 2 + 36);
  EXPECT_FALSE(report("bench pathtracer square.obj --add My* --up z --size 4x4 --set bench.runs=1")
                   .at("results")
                   .empty());
}

TEST_F(Models, AnAddedModelIsAnInputAndPartOfThePicture) {
  folder.write("other.obj", kSquareObj);
  const std::string command = "render square.obj --add other.obj --size 4x4 --spp 1 -o a.png --checkpoint ";
  expect_failure(command + "other.obj", 1, "one of the inputs");
  report(command + "state");
  expect_failure(command + "state --up x", 1, "the list of edits");
  folder.write("other.obj", std::string(kSquareObj) + "f 1 2 3\n");
  expect_failure(command + "state", 1, "added models");
}

TEST_F(Models, BadOnesAreRefusedByName) {
  folder.write("a.lucida", R"({"lucida": 1, "demo": "bitmap"})");
  expect_failure("info square.obj --add missing.glb", 1, "missing.glb");
  expect_failure("info square.obj --add a.lucida", 2, "a.lucida");
  expect_failure("info square.obj --add ''", 2, "empty");
  expect_failure("info square.obj --up w", 2, "--up");
  expect_failure("render a.lucida --add square.obj -o a.png", 2, "takes no scene");
  expect_failure("info My* --set scene.animation=fly", 2, "drive");
}

}  // namespace
}  // namespace lucida::test
