// The lowest point that is kept up to date, against one that is found afresh.
#include "app/viewer/session/ground_level.h"

#include <random>

#include <gtest/gtest.h>

#include "app/scene/pose_edits.h"
#include "tests/support/model_builder.h"

namespace lucida::viewer {
namespace {

TEST(GroundLevel, FollowsRandomEdits) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> between(-1, 1);
  const auto cube = [&] { return vec3{between(random), between(random), between(random)}; };
  test::ModelBuilder builder;
  const auto any_node = [&random](const scene::Scene& scene) {
    return Id<scene::Node>{static_cast<u32>(random() % scene.nodes.end_index())};
  };
  for (int i = 0; i < 12; ++i) builder.square("square", any_node(builder.scene()), cube());
  const scene::Scene start = builder.finish();
  scene::Scene scene = start;
  GroundLevel ground{scene::PosedScene(scene)};
  for (int i = 0; i < 2000; ++i) {
    const scene::NodeList node = {any_node(scene)};
    const scene::PosedScene posed(scene);
    if (i % 50 == 0) {
      scene = start;
    } else if (scene.nodes.find(node[0]) == nullptr) {
      continue;
    } else if (i % 10 < 6) {
      set_pose(scene, posed, node[0], {3.0F * cube(), 90.0F * cube()});
    } else if (i % 10 < 8) {
      set_hidden(scene, node, random() % 5 < 2);
    } else {
      i % 10 == 8 ? void(delete_nodes(scene, posed, node)) : void(duplicate_nodes(scene, posed, node));
    }
    ASSERT_EQ(ground.under(scene).value_or(kInfinity), scene::PosedScene(scene).bounds().lo.y) << i;
  }
}

}  // namespace
}  // namespace lucida::viewer
