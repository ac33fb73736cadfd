// The built-in scenes.
#include "app/io/builtin/builtin.h"

#include "kernels/core/error.h"
#include "tests/app/io/models/samples.h"
#include "tests/support/scene_rules.h"

namespace lucida::test {
namespace {

TEST(Builtin, TheNameGivesTheNumberOfTrianglesOrTrees) {
  // The sea is two triangles; the island and the sea are two instances.
  for (const char* name : {"terrain-20000", "terrain-20k", "terrain-20K", "terrain-0.02m"}) {
    EXPECT_EQ(triangle_count(io::builtin_scene(name)), 20002U) << name;
  }
  EXPECT_EQ(triangle_count(io::builtin_scene("terrain-1")), 4U);
  EXPECT_EQ(mesh_nodes(io::builtin_scene("forest-1.5k")).size(), 1502U);
}

TEST(Builtin, EachIsAModelUnderARootOfItsName) {
  for (const std::string name : {"showcase", "cornell", "spheres", "terrain-100", "forest-10"}) {
    const scene::Scene scene = io::load_scene("builtin:" + name);
    EXPECT_NO_THROW(check_scene(scene));
    const scene::Model& model = scene.models[{0}];
    EXPECT_EQ(model.source, "builtin:" + name);
    EXPECT_EQ(scene.nodes[model.root].name, name);
    EXPECT_EQ(model.views.size(), 1U);
  }
}

TEST(Builtin, ASphereRestsOnTheFloorUnderItsMaterialsName) {
  const scene::Scene scene = io::builtin_scene("showcase");
  int spheres = 0;
  scene.nodes.for_each([&](Id<scene::Node> /*id*/, const scene::Node& node) {
    const auto* sphere = std::get_if<scene::SphereInstance>(&node.content);
    if (sphere == nullptr) return;
    EXPECT_EQ(node.name, scene.materials[sphere->material].name);
    EXPECT_EQ(node.local[3].y, sphere->radius);
    ++spheres;
  });
  EXPECT_EQ(spheres, 6);
}

TEST(Builtin, ASizeThatMakesNoSenseIsRefused) {
  for (const char* name :
       {"terrain-", "terrain-0", "terrain--5", "terrain-10x", "terrain-nan", "terrain-201m", "forest-1e99"}) {
    EXPECT_THROW(io::builtin_scene(name), Error) << name;
  }
}

}  // namespace
}  // namespace lucida::test
