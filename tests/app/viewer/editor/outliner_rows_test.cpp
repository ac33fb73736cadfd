#include "app/viewer/editor/outliner_rows.h"

#include <gtest/gtest.h>

namespace lucida::viewer::edit {
namespace {

class OutlinerRowsTest : public testing::Test {
 protected:
  /// Each name after as many dots as it is deep.
  std::string listed(std::string_view filter = "") {
    posed.update(scene, {});
    rows.update(posed, filter);
    std::string names;
    for (const auto& [node, depth] : rows.rows())
      names += std::string(depth, '.') + scene.nodes[node].name + " ";
    return names;
  }

  scene::Scene scene;
  Id<scene::NamedMaterial> rubber = scene.materials.add({.name = "Rubber"});
  Id<scene::Node> model = scene.nodes.add({.name = "model"});
  Id<scene::Node> truck = scene.nodes.add({.name = "Truck", .parent = model});
  Id<scene::Node> tree = scene.nodes.add({.name = "tree", .parent = model});
  Id<scene::Node> wheel = scene.nodes.add(
      {.name = "wheel", .parent = truck, .content = scene::SphereInstance{.material = rubber}});
  scene::PosedScene posed;
  OutlinerRows rows;
};

TEST_F(OutlinerRowsTest, OpensDownToTheFirstBranchingAndToWhatIsRevealed) {
  EXPECT_EQ(listed(), "model .Truck .tree ");
  rows.set_expanded(model, false);
  EXPECT_EQ(listed(), "model ");
  rows.reveal(scene, wheel);
  EXPECT_EQ(listed(), "model .Truck ..wheel .tree ");
  EXPECT_EQ(rows.find(tree), 3U);
}

TEST_F(OutlinerRowsTest, AFilterFindsNamesAndMaterialsInAnyCaseWithTheirAncestors) {
  EXPECT_EQ(listed("tR"), "model .Truck .tree ");
  EXPECT_EQ(listed("rubb"), "model .Truck ..wheel ");
  scene.nodes.edit(tree).name = "rubber tree";
  EXPECT_EQ(listed("rubb"), "model .Truck ..wheel .rubber tree ");
  EXPECT_EQ(listed("nothing"), "");
  EXPECT_EQ(listed(), "model .Truck .rubber tree ");
}

TEST_F(OutlinerRowsTest, OnlyAChangeOfStructureListsThemAgain) {
  listed();
  scene.nodes.edit(truck).pose.move.x = 1;
  scene.nodes.edit(tree).hidden = true;
  scene.nodes.edit(tree).name = "oak";
  rows.reveal(scene, tree);
  EXPECT_EQ(listed(), "model .Truck .oak ");
  EXPECT_EQ(rows.listings(), 1U);
  scene.nodes.edit(tree).parent = {};
  EXPECT_EQ(listed(), "model .Truck oak ");
  scene.nodes.erase(tree);
  EXPECT_EQ(listed(), "model .Truck ");
}

}  // namespace
}  // namespace lucida::viewer::edit
