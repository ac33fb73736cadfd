// Undo and redo.
#include "app/project/history.h"

#include "tests/app/project/random_edits.h"

namespace lucida::project {
namespace {

TEST(History, OneDragIsOneStep) {
  Document document;
  History history(document);
  for (const double stops : {1.0, 2.0, 3.0}) {
    document.params.set(&render::Settings::View::exposure, stops);
    history.record(document, true);
  }
  history.record(document);
  document.params.set(&render::Settings::Camera::fov, 20.0, Params::kFile);
  history.record(document);
  ASSERT_TRUE(history.undo(document));
  EXPECT_FALSE(document.params.is_set(&render::Settings::View::exposure));
  EXPECT_FALSE(history.can_undo());
  ASSERT_TRUE(history.redo(document));
  EXPECT_EQ(document.params[&render::Settings::View::exposure], 3);

  history.undo(document);
  document.size = {2, 2};
  EXPECT_FALSE(history.redo(document));
  EXPECT_EQ(document.size, ivec2(2));
}

TEST(History, PlaybackMakesNoStepAndUndoLeavesTheTime) {
  Document document;
  History history(document);
  for (int frame = 1; frame <= 10; ++frame) {
    document.params.set(&render::Settings::Scene::time, frame);
    if (frame == 5) document.size = {2, 2};
    history.record(document);
  }
  ASSERT_TRUE(history.undo(document));
  EXPECT_EQ(document.size, ivec2(0));
  EXPECT_EQ(document.params[&render::Settings::Scene::time], 10);
  EXPECT_FALSE(history.can_undo());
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
  for (const u32 seed : {1, 2, 3}) {
    test::Random random(seed);
    Document document = test::loaded({.source = test::fixture("room.gltf")});
    History history(document);
    std::vector states = {document.scene};
    for (int i = 0; i < 200; ++i) {
      test::edit_at_random(random, document.scene);
      history.record(document);
      if (document.scene != states.back()) states.push_back(document.scene);
      if (random.unit() < 0.1F && history.undo(document)) states.pop_back();
    }
    ASSERT_GT(states.size(), 50U);
    const Document last = document;
    for (; history.can_undo(); states.pop_back()) {
      ASSERT_TRUE(document.scene == states.back()) << states.size();
      history.undo(document);
    }
    // No later edit has reached into the first snapshot.
    test::expect_same_scene(document.scene, test::loaded({.source = document.source}).scene);
    while (history.can_redo() && document != last) history.redo(document);
    EXPECT_TRUE(document == last);
  }
}

}  // namespace
}  // namespace lucida::project
