// Edits to the hierarchy, to poses and to materials, against points that are worked out by hand.
#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "app/scene/material_edits.h"
#include "app/scene/models.h"
#include "app/scene/pose_edits.h"
#include "kernels/core/error.h"
#include "tests/support/model_builder.h"
#include "tests/support/random.h"

namespace lucida::scene {
namespace {

using glm::dvec3;
using testing::ElementsAre;

glm::dmat4 about(dvec3 point, const glm::dmat3& linear) {
  return translate(glm::dmat4(1), point) * glm::dmat4(linear) * translate(glm::dmat4(1), -point);
}

/// A truck with two wheels, and a walker whose body is skinned to a hip and a neck.
class SceneEdit : public testing::Test {
 protected:
  SceneEdit() {
    builder.slide(walker, {8, 0, 0});
    scene = builder.finish();
  }

  const PosedScene& posed() {
    posed_.update(scene, time);
    return posed_;
  }
  /// Where a mesh's corners are in the world.
  std::vector<dvec3> corners(Id<Node> id) {
    const kernels::Mesh& mesh = scene.meshes[std::get<MeshInstance>(scene.nodes[id].content).mesh];
    std::vector<dvec3> points;
    for (const vec3 p : deformed_positions(mesh, posed().deformation(id)))
      points.emplace_back(posed().world(id) * glm::dvec4(p, 1));
    return points;
  }
  void expect_corners(Id<Node> id, const std::vector<dvec3>& before,
                      const glm::dmat4& change = glm::dmat4(1)) {
    const std::vector<dvec3> now = corners(id);
    for (std::size_t i = 0; i < now.size(); ++i)
      EXPECT_LT(distance(now[i], dvec3(change * glm::dvec4(before[i], 1))), 2e-4)
          << scene.nodes[id].name << i;
  }
  int entries_changed_since(const Scene& before) const {
    int count = 0;
    scene.nodes.for_each_change(before.nodes, [&count](auto&&...) { ++count; });
    return count;
  }

  test::ModelBuilder builder;
  const Id<Node> root = test::ModelBuilder::kRoot;
  const Id<Node> truck = builder.group("truck", root, {10, 1, 0});
  const Id<Node> front = builder.square("wheel", truck);
  const Id<Node> back = builder.square("wheel 2", truck, {4, 0, 0});
  const Id<Node> walker = builder.group("walker");
  const Id<Node> hip = builder.group("hip", walker);
  const Id<Node> neck = builder.group("neck", hip, {0, 1, 0});
  const Id<Node> hat = builder.square("hat", neck);
  const Id<Node> body = builder.skinned("body", walker, hip, neck);
  Scene scene;
  Time time;

 private:
  PosedScene posed_;
};

TEST_F(SceneEdit, AnEditThatChangesNothingLeavesTheSnapshotEqual) {
  const Scene before = scene;
  set_hidden(scene, NodeList{front}, false);
  rename_node(scene, front, "wheel");
  set_pose(scene, posed(), front, {});
  reparent_nodes(scene, posed(), NodeList{front}, truck);
  assign_material(scene, NodeList{front, truck}, {0});
  set_material_changes(scene, {0}, {});
  set_own_material(scene, front, false);
  set_clip(scene, {0}, "");
  delete_nodes(scene, posed(), {});
  Gesture(posed(), NodeList{truck}).apply(scene, glm::dmat4(1));
  EXPECT_TRUE(scene == before);
}

TEST_F(SceneEdit, ANodeTurnsAboutItsSubtreesCentreAndTakesItsChildren) {
  const Scene before = scene;
  const std::vector<dvec3> wheel = corners(back);
  set_pose(scene, posed(), truck, {.move = {0, 0, 7}, .rotate = {0, 0, 90}});
  EXPECT_EQ(entries_changed_since(before), 1);
  expect_corners(back, wheel,
                 translate(glm::dmat4(1), {0, 0, 7}) * about({13, 2, 0}, rotation_about({0, 0, 1}, 90)));

  // The pivot stays, though the bounds change.
  set_hidden(scene, NodeList{front}, true);
  set_pose(scene, posed(), truck, {.scale = {3, 1, 1}});
  expect_corners(back, wheel, about({13, 2, 0}, glm::dmat3(scale(glm::dmat4(1), {3, 1, 1}))));
  set_pose(scene, posed(), truck, {.scale = {0, 1, 1}});
  EXPECT_GT(scene.nodes[truck].pose.scale.x, 0);
  set_pose(scene, posed(), truck, {});
  EXPECT_EQ(scene.nodes[truck], before.nodes[truck]);
}

TEST_F(SceneEdit, AGestureActsInTheWorldWhateverTheParentsDo) {
  test::Random random(4);
  const Scene start = scene;
  for (int round = 0; round < 60; ++round) {
    scene = start;
    scene.nodes.edit(root).local =
        glm::dmat4x3(rotation_matrix(180.0F * random.cube()) * (round % 2 == 0 ? 0.5 : -2.0));
    for (const Id<Node> id : {truck, front, walker})
      set_pose(scene, posed(), id, {random.cube(), 90.0F * random.cube(), vec3(random.between(0.5F, 2))});
    scene.nodes.edit(body).pose.world_axes = scene.nodes.edit(back).pose.world_axes = round % 3 == 0;
    const NodeList chosen = {front, back, body, hat};
    std::vector<std::vector<dvec3>> before;
    for (const Id<Node> id : chosen) before.push_back(corners(id));
    const Gesture gesture(posed(), chosen);
    for (int step = 0; step < 2; ++step) {
      const glm::dmat4 change =
          translate(glm::dmat4(1), dvec3(random.cube())) *
          about(random.cube(), rotation_about(random.direction(), random.between(-200, 200)) * (step + 1.0));
      gesture.apply(scene, change);
      for (std::size_t i = 0; i < chosen.size(); ++i) expect_corners(chosen[i], before[i], change);
    }
  }
}

TEST_F(SceneEdit, ANodeUnderAnotherChosenOneMovesOnce) {
  const std::vector<dvec3> wheel = corners(front);
  const NodeList chosen = {front, truck, truck};
  EXPECT_THAT(topmost(scene, chosen), ElementsAre(truck));
  EXPECT_EQ(common_pivot(posed(), NodeList{front, hat}), dvec3(6, 2, 0));
  const glm::dmat4 stretch = about({1, 2, 3}, glm::dmat3(scale(glm::dmat4(1), {2, 1, 0.5})));
  Gesture(posed(), chosen).apply(scene, stretch);
  expect_corners(front, wheel, stretch);
}

TEST_F(SceneEdit, DroppedNodesStandOnTheLowestPointOfTheRest) {
  set_pose(scene, posed(), root, {.rotate = {0, 0, 180}});
  const double floor = floor_height(posed(), NodeList{front});
  EXPECT_NEAR(floor, 0, 1e-6);
  set_pose(scene, posed(), front, {.move = {0, -5, 0}, .rotate = {0, 0, 45}});
  drop_to_floor(scene, posed(), NodeList{front}, floor - 2);
  EXPECT_NEAR(posed().bounds(front).lo.y, -2, 1e-5);
  EXPECT_NEAR(floor_height(posed(), NodeList{walker}), -2, 1e-5);
  EXPECT_EQ(floor_height(posed(), NodeList{root}), 0);
}

TEST_F(SceneEdit, ReparentingAndGroupingKeepNodesInPlace) {
  set_pose(scene, posed(), truck, {{1, 2, 3}, {10, 20, 30}, {1, 2, 3}});
  set_pose(scene, posed(), neck, {.rotate = {0, 40, 0}});
  const std::vector<dvec3> wheel = corners(front);
  const std::vector<dvec3> brim = corners(hat);
  reparent_nodes(scene, posed(), NodeList{front}, neck);
  expect_corners(front, wheel);
  reparent_nodes(scene, posed(), NodeList{front}, truck);
  EXPECT_EQ(scene.nodes[front], scene.file_nodes[front]);

  const Id<Node> group = group_nodes(scene, posed(), NodeList{front, hat});
  EXPECT_EQ(scene.nodes[group].parent, root);
  EXPECT_THAT(posed().children(group), ElementsAre(front, hat));
  set_pose(scene, posed(), group, {.move = {0, 5, 0}});
  expect_corners(front, wheel, translate(glm::dmat4(1), {0, 5, 0}));
  expect_corners(hat, brim, translate(glm::dmat4(1), {0, 5, 0}));
  const Id<Node> outer = group_nodes(scene, posed(), NodeList{group});
  EXPECT_EQ(scene.nodes[outer].name, "group 2");
}

TEST_F(SceneEdit, ANodeCannotGoUnderItself) {
  scene.nodes.edit(back).local *= 0.0;
  const Scene before = scene;
  EXPECT_THROW(reparent_nodes(scene, posed(), NodeList{hat, truck}, front), Error);
  EXPECT_FALSE(can_reparent(posed(), NodeList{truck}, truck));
  EXPECT_FALSE(can_reparent(posed(), NodeList{body}, neck));
  EXPECT_FALSE(can_reparent(posed(), NodeList{hat}, back));
  EXPECT_TRUE(scene == before);
}

TEST_F(SceneEdit, AReparentedSkinnedMeshGoesOnWalking) {
  time = {0.5};
  const std::vector<dvec3> walking = corners(body);
  time = {};
  reparent_nodes(scene, posed(), NodeList{body}, truck);
  time = {0.5};
  expect_corners(body, walking);
  EXPECT_TRUE(is_under(scene, neck, truck));
}

TEST_F(SceneEdit, ACopySharesItsMeshesAndHasItsOwnSkeleton) {
  const Scene before = scene;
  const std::vector<dvec3> standing = corners(body);
  const NodeList copies = duplicate_nodes(scene, posed(), NodeList{hat, walker, back, front});
  ASSERT_EQ(copies.size(), 3U);
  EXPECT_EQ(scene.nodes[copies[0]].name, "wheel 3");
  EXPECT_EQ(scene.nodes[copies[1]].name, "wheel 4");
  EXPECT_EQ(scene.nodes[copies[2]].name, "walker 2");
  EXPECT_EQ(entries_changed_since(before), 7);
  EXPECT_TRUE(scene.meshes == before.meshes && scene.materials == before.materials &&
              scene.animations == before.animations);

  const Id<Node> second_hip = posed().children(copies[2])[0];
  const Id<Node> second_body = posed().children(copies[2])[1];
  set_pose(scene, posed(), second_hip, {.move = {0, 0, 3}});
  expect_corners(body, standing);
  time = {0.5};
  expect_corners(second_body, standing, translate(glm::dmat4(1), {4, 0, 3}));
}

TEST_F(SceneEdit, CopiesTakeNamesThatNoSiblingHas) {
  for (int number = 3; number < 40; ++number) {
    const Id<Node> copy = duplicate_nodes(scene, posed(), NodeList{back}).front();
    EXPECT_EQ(scene.nodes[copy].name, "wheel " + std::to_string(number));
  }
  rename_node(scene, back, "spare");
  const Id<Node> copy = duplicate_nodes(scene, posed(), NodeList{front}).front();
  EXPECT_EQ(scene.nodes[copy].name, "wheel 2");
}

TEST_F(SceneEdit, JointsLastAsLongAsASkinNeedsThem) {
  const std::vector<dvec3> standing = corners(body);
  EXPECT_EQ(delete_nodes(scene, posed(), NodeList{hip}), 2U);
  EXPECT_EQ(scene.nodes.find(hat), nullptr);
  expect_corners(body, standing);
  EXPECT_EQ(delete_nodes(scene, posed(), NodeList{hip, body}), 0U);
  EXPECT_TRUE(posed().children(walker).empty());
  EXPECT_TRUE(scene.skins.empty());
  EXPECT_EQ(posed().triangles(), 4U);
}

TEST_F(SceneEdit, AModelGoesWithItsLastNodeOrMaterial) {
  test::ModelBuilder other;
  other.square("poster");
  other.scene().textures.add({.image = other.scene().images.add(Image8({1, 1})).index});
  other.scene().materials.edit({1}).material.set_map(kernels::kBaseColorMap, 0);
  const Id<Node> added = scene.models[append(scene, other.finish())].root;
  const std::weak_ptr<const kernels::Mesh> mesh = scene.meshes.share({2});
  other = {};
  const NodeList copy = duplicate_nodes(scene, posed(), NodeList{added});
  delete_nodes(scene, posed(), NodeList{added});
  EXPECT_EQ(scene.models.size(), 2U);
  assign_material(scene, NodeList{front}, {3});
  delete_nodes(scene, posed(), copy);
  EXPECT_EQ(scene.images.size(), 1U);

  delete_nodes(scene, posed(), NodeList{front});
  EXPECT_EQ(posed().scene().models.size(), 1U);
  EXPECT_TRUE(mesh.expired() && scene.images.empty() && scene.textures.empty());
  EXPECT_EQ(scene.materials.size(), 2U);
  delete_nodes(scene, posed(), NodeList{root});
  EXPECT_TRUE(scene.models.empty() && scene.file_nodes.empty() && scene.meshes.empty() &&
              scene.animations.empty());
  EXPECT_TRUE(posed().bounds().empty());
}

TEST_F(SceneEdit, ALightIsEditedInTheWorldAndTurnsAboutItself) {
  const Id<Node> lamp =
      add_light(scene, posed(), {.kind = Light::Kind::kSpot, .position = {1, 2, 3}, .intensity = -4});
  EXPECT_EQ(world_light(posed(), lamp).intensity, 0);
  const Id<Node> second = add_light(scene, posed(), {.kind = Light::Kind::kSpot});
  EXPECT_EQ(scene.nodes[second].name, "spot light 2");
  set_pose(scene, posed(), lamp, {.rotate = {0, 0, 90}});
  Light light = world_light(posed(), lamp);
  EXPECT_LT(distance(light.position, glm::dvec3(1, 2, 3)) + distance(light.direction, vec3(1, 0, 0)), 1e-5F);
  light.position = {5, 6, 7};
  set_world_light(scene, posed(), lamp, light);
  EXPECT_LT(distance(world_light(posed(), lamp).position, light.position), 1e-5F);
  EXPECT_EQ(std::get<Light>(scene.nodes[lamp].content).direction, vec3(0, -1, 0));
}

TEST_F(SceneEdit, AMaterialOfItsOwnStartsAsItLookedAndLeavesTheOthers) {
  const auto finish = [this](Id<Node> id) {
    const kernels::Material& material = scene.materials[material_of(scene.nodes[id])].material;
    return vec2(material.roughness, material.metallic);
  };
  set_material_changes(scene, {0}, {{"roughness", 0.5}});
  set_own_material(scene, front, true);
  const Id<NamedMaterial> own = material_of(scene.nodes[front]);
  Changes changes = material_changes(scene, own);
  changes["metallic"] = 7.0;
  set_material_changes(scene, own, changes);
  const Id<Node> copy = duplicate_nodes(scene, posed(), NodeList{front}).front();
  EXPECT_EQ(finish(front), vec2(0.5F, 1));
  EXPECT_EQ(finish(back), vec2(0.5F, 0));

  set_own_material(scene, front, false);
  set_material_changes(scene, {0}, {});
  EXPECT_EQ(finish(front), vec2(1, 0));
  EXPECT_EQ(finish(copy), vec2(0.5F, 1));
  assign_material(scene, NodeList{copy}, {1});
  EXPECT_EQ(file_material_of(scene, copy).index, 0U);
  EXPECT_EQ(scene.materials.size(), 2U);
  EXPECT_EQ(scene.materials[{0}], scene.file_materials[{0}]);
}

TEST(Pose, AnglesGiveBackTheirRotation) {
  test::Random random(3);
  for (int i = 0; i < 300; ++i) {
    vec3 angles = 180.0F * random.cube();
    if (i % 3 == 0) angles.x = i % 2 == 0 ? 90 : -90;
    const glm::dmat3 wanted = rotation_matrix(angles);
    const glm::dmat3 found = rotation_matrix(rotation_angles(wanted));
    for (int axis = 0; axis < 3; ++axis) ASSERT_LT(distance(wanted[axis], found[axis]), 1e-6) << i;
  }
  EXPECT_EQ(rotation_angles(rotation_about({0, 1, 0}, 120)), vec3(0, 120, 0));
}

TEST(Fields, EveryPartOfAMaterialHasAField) {
  // Each member differs from its default. A new member changes the size, and needs a field and a value here.
  static_assert(sizeof(kernels::Material) == 256);
  const kernels::Material wanted{{0.1F, 0.2F, 0.3F},
                                 0.4F,
                                 {4, 2, 1},
                                 0.5F,
                                 {0.6F, 0.7F, 2},
                                 0.8F,
                                 0.9F,
                                 1.1F,
                                 0.15F,
                                 2,
                                 kernels::AlphaMode::kMask,
                                 false,
                                 true,
                                 true,
                                 true,
                                 true,
                                 -3,
                                 0,
                                 false,
                                 0.25F,
                                 0,
                                 0.35F,
                                 0.45F,
                                 3,
                                 {0.55F, 0.65F, 0.75F},
                                 0.85F,
                                 0.95F,
                                 kPi / 2,
                                 0.05F,
                                 1.7F,
                                 {10, 20},
                                 0.3F,
                                 0.2F,
                                 {0.3F, 0.2F, 0.1F},
                                 {{1, 2, 3}, {4, 5, 6}, -0.5F}};
  const kernels::Material original{.map_mask = (1U << kernels::kMapCount) - 1};
  const Changes changes = differences(MaterialForm(wanted), MaterialForm(original), material_fields());
  // A preset, its size, six fields that place textures, and a picture a slot are no part of a Material.
  EXPECT_EQ(changes.size() + 8 + kernels::kMapCount, material_fields().size());
  EXPECT_EQ(changed(original, changes), wanted);
  EXPECT_FALSE(changed(kernels::Material{}, {{"normal_texture", true}}).has_map(kernels::kNormalMap));
}

}  // namespace
}  // namespace lucida::scene
