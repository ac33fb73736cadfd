// Edits applied to scenes, and their history.
#include <numbers>

#include <gmock/gmock.h>

#include "app/io/reading/load.h"
#include "app/project/history.h"
#include "app/project/pose.h"
#include "tests/app/project/random_edits.h"
#include "tests/support/shapes.h"

namespace lucida {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scene room(const LoadOptions& options = {}) { return load_scene(test::fixture("room.gltf"), options); }

/// One square for each name, in a row.
Scene row_of(const std::vector<std::string>& names) {
  Scene scene;
  scene.meshes = {test::quad(vec3(0), {1, 0, 0}, {0, 1, 0})};
  scene.materials = {{}};
  scene.material_names = {"grey"};
  for (const std::string& name : names) {
    scene.instances.push_back({name});
    scene.instances.back().transform[3].x = 3 * static_cast<float>(scene.instances.size());
  }
  return scene;
}

SceneEdits hiding(const Scene& scene, u32 object) {
  EditedScene edited(scene, {});
  edited.set_object(object, {.hidden = true});
  return edited.edits();
}

std::vector<u32> hidden_in(const Scene& scene, const SceneEdits& edits) {
  const auto arrangement = arrange(scene, edits);
  std::vector<u32> hidden;
  for (u32 i = 0; i < scene.instances.size(); ++i) {
    if (arrangement->instances[i].hidden) hidden.push_back(i);
  }
  return hidden;
}

float gap(const SceneInstance& instance, vec3 point, vec3 expected) {
  return distance(vec3(instance.transform * vec4(point, 1)), expected);
}

TEST(Catalog, ANodeWithSeveralPrimitivesIsOneObject) {
  const Scene scene = room();
  const Catalog catalog(scene);
  ASSERT_EQ(catalog.objects().size(), 3U);
  EXPECT_EQ(catalog.parts(0), 2U);
  EXPECT_THAT(hidden_in(scene, hiding(scene, 0)), ElementsAre(0, 1));
  EXPECT_THAT(hidden_in(scene, hiding(scene, 2)), ElementsAre(3));
}

TEST(Catalog, CopiesOfANodeStayApartEvenInOnePlace) {
  // Instancing lists all copies of one primitive, then all copies of the next.
  Scene scene = row_of({"tree", "tree", "tree"});
  scene.meshes.push_back(scene.meshes[0]);
  scene.instances[2].transform = scene.instances[0].transform;
  for (int i = 0; i < 3; ++i) scene.instances.push_back({"tree", 1, 0, scene.instances[i].transform});
  for (u32 copy = 0; copy < 3; ++copy)
    EXPECT_THAT(hidden_in(scene, hiding(scene, copy)), ElementsAre(copy, copy + 3));
}

TEST(Edits, AnObjectScalesAlongItsOwnAxesAndTurnsAboutItsCentre) {
  Scene scene = row_of({"sign"});
  scene.meshes = {test::quad({0, 5, 0}, {1, 0, 0}, {0, 1, 0})};
  scene.instances[0].transform = glm::mat4(glm::mat3(rotation_about({0, 0, 1}, 90)));
  EditedScene edited(scene, {});
  edited.set_object(0, {.pose = {.move = {0, 0, 7}, .rotate = {90, 0, 0}, .scale = {3, 1, 1}}});
  const SceneInstance moved = edited.arrangement().instances[0];
  EXPECT_LT(gap(moved, {0, 5, 0}, {-5, 0, 7}), 1e-5F);
  // Its own X is the world's Y, which the turn about X takes to Z.
  EXPECT_LT(gap(moved, {1, 5, 0}, {-5, 0, 10}), 1e-5F);
  EXPECT_LT(gap(moved, {0, 6, 0}, {-6, 0, 7}), 1e-5F);
}

TEST(Edits, AnglesGiveBackTheirRotation) {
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

TEST(Edits, OnlyDifferencesAreKept) {
  const Scene scene = room();
  EditedScene edited(scene, {});
  edited.set_object(1, {.pose = {.rotate = {0, 10, 0}}});
  edited.set_material(2, 0, 0);
  edited.set_material_changes(0, 0, {{"roughness", 7.0}});
  Light light = edited.light(0);
  light.position.x = 9;
  edited.set_light(0, light);
  EXPECT_EQ(edited.edits().materials.at(0).changes, (Changes{{"roughness", 1.0}}));
  EXPECT_EQ(edited.edits().lights.at(0).changes, (Changes{{"position", vec3(9, 2, 3)}}));

  ObjectEdit edit = edited.object(1);
  edit.pose = {};
  edited.set_object(1, edit);
  edited.set_material(2, 0, edited.file_material(2, 0));
  edited.set_material_changes(0, 0, {});
  edited.set_light(0, *edited.file_light(0));
  EXPECT_TRUE(edited.edits().empty());
  EXPECT_EQ(edited.arrangement(), static_cast<const Arrangement&>(scene));
}

TEST(Edits, AMaterialOfItsOwnStartsAsItLookedAndLeavesTheOthers) {
  const Scene scene = room();
  EditedScene edited(scene, {});
  edited.set_material_changes(1, 0, {{"roughness", 0.5}});
  edited.set_own_material(1, 0, true);
  Changes changes = edited.material_changes(1, 0);
  changes["metallic"] = 1.0;
  edited.set_material_changes(1, 0, changes);
  const Arrangement result = edited.arrangement();
  const auto finish = [&](u32 instance) {
    const Material& material = result.materials[result.instances[instance].material];
    return vec2(material.roughness, material.metallic);
  };
  EXPECT_EQ(finish(2), vec2(0.5F, 1));
  EXPECT_EQ(finish(3), vec2(0.5F, 0));
  EXPECT_EQ(finish(0), vec2(1, 0));
}

TEST(Edits, EveryPartOfAMaterialHasAField) {
  // Each member differs from its default. A new member changes the size, and needs a field and a value here.
  static_assert(sizeof(Material) == 256);
  const Material wanted{{0.1F, 0.2F, 0.3F},
                        0.4F,
                        {4, 2, 1},
                        0.5F,
                        {0.6F, 0.7F, 2},
                        0.8F,
                        0.9F,
                        1.1F,
                        0.15F,
                        2,
                        AlphaMode::kMask,
                        false,
                        true,
                        true,
                        true,
                        true,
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
  const Material original{.map_mask = (1U << kMapCount) - 1};
  const Changes changes = differences(MaterialForm(wanted), MaterialForm(original), material_fields());
  EXPECT_EQ(changes.size(), material_fields().size());
  EXPECT_EQ(changed(original, changes), wanted);
  EXPECT_FALSE(changed(Material{}, {{"normal_texture", true}}).has_map(kNormalMap));
}

TEST(Edits, ASoftLightIsAsBrightAsAPointLightWhateverItsSize) {
  const Scene scene = row_of({"a"});
  for (const float radius : {0.01F, 2.0F}) {
    const auto result = arrange(
        scene, {.added_lights = {{"key", {.kind = Light::Kind::kSoft, .intensity = 50, .radius = radius}}}});
    ASSERT_EQ(result->spheres.size(), 1U);
    // A sphere of radiance L gives pi L (r / d)^2 at distance d.
    const double irradiance = std::numbers::pi * result->materials[result->spheres[0].material].emission.x *
                              sqr(result->spheres[0].radius / 5);
    EXPECT_NEAR(irradiance, 50.0 / 25, 1e-5);
  }
}

TEST(Reload, EditsFollowNamesAndThenPositions) {
  const SceneEdits edits = hiding(row_of({"a", "leg", "b", "leg"}), 3);
  const Scene shuffled = row_of({"new", "leg", "leg", "b", "a"});
  EXPECT_THAT(hidden_in(shuffled, edits), ElementsAre(2));
  EXPECT_THAT(edit_warnings(shuffled, edits), IsEmpty());

  const Scene renamed = row_of({"a", "leg", "b", "foot"});
  EXPECT_THAT(hidden_in(renamed, edits), ElementsAre(3));
  EXPECT_THAT(edit_warnings(renamed, edits), ElementsAre(HasSubstr("went to \"foot\"")));
  EditedScene accepted(renamed, edits);
  accepted.settle();
  EXPECT_EQ(accepted.edits(), hiding(renamed, 3));
}

TEST(Reload, AnEditThatFitsNothingIsReportedAndKept) {
  const Scene whole = row_of({"a", "b\n%s", "c"});
  const Scene cut = row_of({"a", "c"});
  EditedScene edited(cut, hiding(whole, 1));
  EXPECT_THAT(hidden_in(cut, edited.edits()), IsEmpty());
  EXPECT_THAT(edited.warnings(), ElementsAre(HasSubstr("\"b %s\" is not in the model")));
  edited.set_object(1, {.hidden = true});
  EXPECT_THAT(hidden_in(whole, edited.edits()), ElementsAre(1, 2));
  edited.settle();
  EXPECT_EQ(edited.edits(), hiding(cut, 1));
}

TEST(Reload, AMaterialsEditWaitsForItsVariant) {
  const Scene red = room();
  EditedScene edited(red, {});
  edited.set_material_changes(0, 0, {{"roughness", 0.1}});
  edited.set_material_changes(0, 1, {{"roughness", 0.2}});
  const Scene blue = room({.variant = "blue"});
  const auto result = arrange(blue, edited.edits());
  EXPECT_EQ(result->materials[result->instances[0].material].roughness, 1);
  EXPECT_EQ(result->materials[result->instances[1].material].roughness, 0.2F);
  EXPECT_THAT(edit_warnings(blue, edited.edits()),
              ElementsAre(HasSubstr("\"red cloth\" is not in this variant")));
}

TEST(Reload, AMovedObjectStillFollowsItsAnimation) {
  const Scene rest = room();
  EditedScene edited(rest, {});
  edited.set_object(0, {.pose = {.move = {0, 10, 0}, .rotate = {0, 0, 180}}});
  // The animation slides it by 2 a second along Z; its centre is at (1, 0.5, 0).
  const auto result = arrange(room({.time = 1.5}), edited.edits());
  for (const u32 part : {0, 1}) EXPECT_LT(gap(result->instances[part], {0, 0, 0}, {2, 11, 3}), 1e-5F);
}

TEST(History, OneDragIsOneStep) {
  Document document;
  History history(document);
  for (const double stops : {1.0, 2.0, 3.0}) {
    document.params.set(&Settings::View::exposure, stops);
    history.record(document, true);
  }
  history.record(document);
  document.params.set(&Settings::Camera::fov, 20.0, Params::kFile);
  history.record(document);
  ASSERT_TRUE(history.undo(document));
  EXPECT_FALSE(document.params.is_set(&Settings::View::exposure));
  EXPECT_FALSE(history.can_undo());
  ASSERT_TRUE(history.redo(document));
  EXPECT_EQ(document.params[&Settings::View::exposure], 3);

  history.undo(document);
  document.size = {2, 2};
  EXPECT_FALSE(history.redo(document));
  EXPECT_EQ(document.size, ivec2(2));
}

TEST(History, ForgetsAllButTheNewestSteps) {
  Document document;
  History history(document);
  for (int width = 1; width <= 1500; ++width) {
    document.size.x = width;
    history.record(document);
  }
  while (history.can_undo()) history.undo(document);
  EXPECT_EQ(document.size.x, 500);
}

TEST(History, RandomEditsUndoneInFullRestoreTheScene) {
  const Scene scene = room();
  for (const u32 seed : {1, 2, 3}) {
    test::Random random(seed);
    Document document;
    History history(document);
    const auto state = [&] {
      return std::pair(EditedScene(scene, document.edits).arrangement(), document.params.values());
    };
    std::vector states = {state()};
    for (int i = 0; i < 200; ++i) {
      const Document before = document;
      test::edit_at_random(random, scene, document);
      history.record(document);
      if (document != before) states.push_back(state());
      if (random.unit() < 0.1F && history.undo(document)) states.pop_back();
    }
    ASSERT_GT(states.size(), 100U);
    const Document last = document;
    for (; history.can_undo(); states.pop_back()) {
      ASSERT_TRUE(state() == states.back()) << states.size();
      history.undo(document);
    }
    EXPECT_TRUE(document == Document());
    EXPECT_TRUE(state().first == static_cast<const Arrangement&>(scene));
    while (history.can_redo() && document != last) history.redo(document);
    EXPECT_TRUE(document == last);
  }
}

}  // namespace
}  // namespace lucida
