#include "app/lab/demos/light2d_draft.h"

#include <gtest/gtest.h>

#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/light2d_presets.h"

namespace lucida::lab::light2d {
namespace {

class Light2dDraft : public testing::Test {
 protected:
  void choose(std::string lab::Light2dSettings::* member, const char* value) {
    params.set(member, value);
    draft.follow(params);
  }

  Params params;
  Draft draft;
};

TEST_F(Light2dDraft, AGestureReachesTheDemo) {
  draft.follow(params);
  Scene edited = draft.scene();
  for (const float x : {0.1F, 0.2F, 0.3F}) {
    edited.shapes[0].position.x = x;
    draft.commit(params, edited);
  }
  EXPECT_TRUE(scene_of(params) == edited);
}

TEST_F(Light2dDraft, ANewPresetReplacesTheEditsWithoutLosingThem) {
  draft.follow(params);
  draft.add(params, Form::kCapsule, Kind::kMirror, {0.5F, 0});
  const Scene edited = scene_of(params);
  EXPECT_EQ(edited.shapes.size(), presets()[0].scene.shapes.size() + 1);
  const Params before = params;
  choose(&lab::Light2dSettings::preset, "prism");
  EXPECT_TRUE(scene_of(params) == presets()[1].scene);
  params = before;  // as the viewer's undo does
  draft.follow(params);
  EXPECT_TRUE(draft.scene() == edited);
}

TEST_F(Light2dDraft, TheNextPartTakesOverFromADeletedFirstShape) {
  choose(&lab::Light2dSettings::preset, "lenses");
  const Material glass = draft.scene().shapes[2].material;
  EXPECT_EQ(draft.object_of(3), std::pair(2, 5));
  draft.selected = 2;
  draft.remove_selected(params);
  EXPECT_EQ(draft.object_of(3), std::pair(2, 4));
  EXPECT_TRUE(draft.scene().shapes[2].material == glass);
}

TEST_F(Light2dDraft, ABadEditOrFileLeavesTheSceneAndSaysWhy) {
  draft.follow(params);
  Scene edited = draft.scene();
  edited.shapes[0].join = Join::kUnion;
  EXPECT_FALSE(draft.commit(params, edited));
  EXPECT_NE(draft.problem.find("joined"), std::string::npos);
  choose(&lab::Light2dSettings::file, "missing.json");
  EXPECT_NE(draft.problem.find("missing.json"), std::string::npos);
  EXPECT_TRUE(draft.scene() == presets()[0].scene);
}

}  // namespace
}  // namespace lucida::lab::light2d
