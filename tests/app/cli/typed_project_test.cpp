// Projects as users type them, on a truck of 96 triangles: 60 are the truck's own, its wheels' and its
// load's.
#include "tests/app/cli/program.h"

namespace lucida::test {
namespace {

class TypedProject : public Program {
 protected:
  TypedProject() { std::filesystem::copy(LUCIDA_FIXTURES "/0.1/truck.gltf", folder.path()); }

  nlohmann::json info(const std::string& entries) const {
    folder.write("typed.lucida", R"({"lucida": 2, )" + entries + "}");
    return report("info typed.lucida");
  }
};

TEST_F(TypedProject, ACopyHasAllThatIsUnderTheNodeAndKeepsItWhenSaved) {
  const nlohmann::json copied =
      info(R"("source": "truck.gltf", "added": [{"copy": "truck/truck", "move": [0, 9, 0]}],
      "nodes": [{"path": "truck/truck/load", "deleted": true}])");
  EXPECT_EQ(copied.at("triangles"), 96 + 60 - 12);
  EXPECT_EQ(copied.at("warnings"), nlohmann::json::array());
  report("render typed.lucida --device cpu --size 8x8 --spp 1 -o saved.png");
  EXPECT_EQ(report("info saved.png").at("nodes"), copied.at("nodes"));
}

TEST_F(TypedProject, APathMayBeGivenAsInfoShowsIt) {
  const nlohmann::json found =
      info(R"("source": "truck.gltf", "nodes": [{"path": "floor", "hidden": true}])");
  EXPECT_EQ(found.at("triangles"), 96 - 12);
  EXPECT_EQ(found.at("warnings"), nlohmann::json::array());
}

TEST_F(TypedProject, AClipThatTheModelLacksIsReported) {
  const std::string warnings =
      info(R"("models": [{"source": "truck.gltf", "clip": "fly"}])").at("warnings").dump();
  EXPECT_NE(warnings.find("has no animation"), std::string::npos) << warnings;
}

}  // namespace
}  // namespace lucida::test
