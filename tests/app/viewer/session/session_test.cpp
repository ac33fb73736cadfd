// The session with real files and the real path tracer, on pictures of a few pixels.
#include "app/viewer/session/session.h"

#include <gmock/gmock.h>

#include "app/io/image/image_io.h"
#include "app/project/project_file.h"
#include "app/render/scene_defaults.h"
#include "app/viewer/session/lighting_presets.h"
#include "kernels/core/format.h"
#include "tests/app/viewer/session/rising_triangle.h"
#include "tests/support/devices.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A strip of `count` triangles, each a unit wide.
std::string strip(int count) {
  std::string text = "o strip\n";
  for (int i = 0; i < count; ++i)
    text += formatted("v {0} 0 0\nv {1} 0 0\nv {0} 1 0\nf -3 -2 -1\n", i, i + 1);
  return text;
}

class SessionTest : public testing::Test {
 protected:
  void start(const fs::path& source, const std::string& device = "cpu") {
    Document document{.source = source.string()};
    document.params.set(&Settings::Render::spp, 1);
    document.params.set(&Settings::Env::source, "1,1,1");
    session.emplace(document, fs::path(), device, [] {});
    ASSERT_TRUE(settles());
  }

  template <class Condition>
  bool until(const Condition& holds) {
    return test::eventually([&] {
      if (const std::optional<Edit> sent = session->update({12, 8})) edit = *sent;
      return holds();
    });
  }
  bool settles() {
    return until([this] {
      const EngineStatus status = session->engine().status();
      return !session->busy() && status.edit == edit.number && status.activity == Activity::kIdle;
    });
  }
  void move_the_strip() {
    session->document().edits.objects = {{.object = {"strip", 0, 0, 1}, .pose = {.move = {0, 2, 0}}}};
  }

  test::TempFolder folder;
  fs::path model = folder.write("модель 模型.obj", strip(1));
  std::optional<Session> session;
  Edit edit;
};

TEST_F(SessionTest, AReplacedModelIsFreedWhileALabDemoShows) {
  start(model);
  const std::weak_ptr<const Scene> replaced = session->scene();
  session->set_demo(find_demo("bitmap"));
  save_project(folder.path() / "lab.lucida", {.demo = "bitmap"}, nullptr);
  session->open({(folder.path() / "lab.lucida").string()});
  EXPECT_TRUE(until([&] { return replaced.expired(); }));
}

TEST_F(SessionTest, AFileThatFailsOrIsCancelledLeavesEverythingAsItWas) {
  start(model);
  move_the_strip();
  const Document before = session->document();
  for (const char* name : {"broken.gltf", "broken.hdr", "broken.lucida", "broken.png", "broken.txt"}) {
    session->open({folder.write(name, "{").string()});
    ASSERT_TRUE(settles());
    EXPECT_THAT(session->problem(), HasSubstr(name));
  }
  session->open({folder.write("other.obj", strip(2)).string()});
  session->cancel_loading();
  ASSERT_TRUE(settles());
  EXPECT_FALSE(session->needs_consent());
  EXPECT_EQ(session->problem(), "");
  EXPECT_EQ(session->triangles(), 1);
  EXPECT_TRUE(session->document() == before);
}

TEST_F(SessionTest, AnotherFileReplacesEditsOnlyWithConsent) {
  start(model);
  session->set_camera({.eye = {1, 2, 3}});
  EXPECT_FALSE(session->unsaved());
  move_the_strip();
  EXPECT_TRUE(session->unsaved());
  for (const bool replace : {false, true}) {
    session->open({folder.write("other.obj", strip(2)).string()});
    ASSERT_TRUE(until([this] { return session->needs_consent(); }));
    session->consent(replace);
    EXPECT_EQ(session->triangles(), replace ? 2 : 1);
    EXPECT_EQ(session->unsaved(), !replace);
  }
  EXPECT_FALSE(session->params().is_set(&Settings::Camera::eye));
  EXPECT_FALSE(session->history().can_undo());
}

TEST_F(SessionTest, SavingOverAProjectThatWaitsToOpenKeepsTheEdits) {
  start(model);
  const fs::path project = folder.path() / "a.lucida";
  session->save(project);
  move_the_strip();
  session->open({project.string()});
  ASSERT_TRUE(until([this] { return session->needs_consent(); }));
  session->save(project);
  session->consent(true);
  EXPECT_FALSE(session->document().edits.empty());
}

TEST_F(SessionTest, AnEnvironmentDroppedWhileAModelLoadsLightsIt) {
  start(model);
  const fs::path sky = folder.path() / "sky.exr";
  write_image(sky, ImageF({4, 2}, vec4(1)));
  session->open({folder.write("a.obj", strip(3)).string()});
  session->open({sky.string()});
  ASSERT_TRUE(settles());
  EXPECT_EQ(session->triangles(), 3);
  EXPECT_EQ(session->params()[&Settings::Env::source], sky.string());
}

TEST_F(SessionTest, AModelItsCompanionsAndAnEnvironmentOpenTogether) {
  start(model);
  const fs::path sky = folder.path() / "sky.EXR";
  write_image(sky, ImageF({4, 2}, vec4(1)));
  session->open({folder.write("a.mtl", "").string(), sky.string(), folder.write("a.OBJ", strip(3)).string()});
  ASSERT_TRUE(settles());
  EXPECT_EQ(session->triangles(), 3);
  session->open({model.string()});
  ASSERT_TRUE(settles());
  EXPECT_EQ(session->triangles(), 1);
  EXPECT_EQ(session->params()[&Settings::Env::source], sky.string());
}

TEST_F(SessionTest, AModelSavedAgainReloadsKeepingViewAndEdits) {
  start(model);
  move_the_strip();
  const vec3 eye = session->params()[&Settings::Camera::eye];
  folder.write(model.filename(), strip(2));
  ASSERT_TRUE(until([this] { return session->triangles() == 2; }));
  fs::rename(folder.write("draft", strip(3)), model);
  ASSERT_TRUE(until([this] { return session->triangles() == 3; }));

  folder.write(model.filename(), "o strip\nv 0 0");
  ASSERT_TRUE(until([this] { return !session->problem().empty(); }));
  EXPECT_EQ(session->triangles(), 3);
  folder.write(model.filename(), strip(4));
  ASSERT_TRUE(until([this] { return session->triangles() == 4; }));
  EXPECT_EQ(session->problem(), "");

  EXPECT_EQ(session->params()[&Settings::Camera::eye], eye);
  EXPECT_EQ(arrange(*session->scene(), session->document().edits)->instances[0].transform[3].y, 2);
}

TEST_F(SessionTest, UndoAndRedoKeepTheGroundUnderAModelThatWasSavedAgain) {
  start(model);
  for (const double stops : {1.0, 2.0}) {
    session->params().set(&Settings::View::exposure, stops);
    ASSERT_TRUE(settles());
  }
  session->undo();
  folder.write(model.filename(), strip(1) + "v 0 -3 0\nf 1 2 4\n");
  ASSERT_TRUE(until([this] { return session->triangles() == 2; }));
  session->undo();
  EXPECT_EQ(session->params()[&Settings::View::exposure], 0);
  EXPECT_EQ(session->params()[&Settings::Ground::height], -3);
  session->redo();
  session->redo();
  EXPECT_EQ(session->params()[&Settings::View::exposure], 2);
  EXPECT_EQ(session->params()[&Settings::Ground::height], -3);
}

TEST_F(SessionTest, ScrubbingARigidAnimationKeepsTheSceneOnTheDeviceAndTheViewStill) {
  start(test::write_rising_triangle(folder));
  const Params before = session->params();
  session->params().set(&Settings::Scene::time, 0.5);
  ASSERT_TRUE(until([this] { return session->posed_scene() != nullptr; }));
  EXPECT_EQ(session->scene()->instances[0].transform[3].y, 0.5F);
  EXPECT_EQ(edit.invalidates, Invalidates::kAccumulation);

  session->save(folder.path() / "posed.lucida");
  Document saved = load_project(folder.path() / "posed.lucida").document;
  apply_scene_defaults(*session->scene(), 3, saved.params);
  for (const Param key : std::vector<Param>{&Settings::Camera::eye, &Settings::Camera::target,
                                            &Settings::Ground::height, &Settings::Render::denoise}) {
    EXPECT_EQ(session->params().value(key), before.value(key)) << key->key;
    EXPECT_EQ(saved.params.value(key), before.value(key)) << key->key;
  }
}

TEST_F(SessionTest, UndoTakesBackWholeGesturesAndTheDirtyMark) {
  start(model);
  session->save(folder.path() / "work.lucida");
  const Document saved = session->document();
  for (const double stops : {1.0, 2.0, 3.0}) {
    session->params().set(&Settings::View::exposure, stops);
    session->update({12, 8}, stops < 3);
  }
  lighting_presets().back().apply(session->params());
  ASSERT_TRUE(settles());
  EXPECT_TRUE(lighting_presets().back().in_use(session->params()));
  session->undo();
  EXPECT_TRUE(session->unsaved());
  session->undo();
  EXPECT_TRUE(session->document() == saved);
  EXPECT_FALSE(session->unsaved());
  session->redo();
  EXPECT_EQ(session->params()[&Settings::View::exposure], 3);
}

TEST_F(SessionTest, AFailedSaveLeavesTheEditsUnsaved) {
  start(model);
  move_the_strip();
  EXPECT_THROW(session->save(folder.path() / "missing/work.lucida"), Error);
  EXPECT_TRUE(session->unsaved());
  EXPECT_TRUE(session->project().empty());
}

TEST_F(SessionTest, AProjectWithAnEmptySourceOpensTheShowcase) {
  start(model);
  session->open(
      {folder.write("a.lucida", R"({"lucida": 1, "source": "", "params": {"render.spp": 1}})").string()});
  ASSERT_TRUE(settles());
  EXPECT_EQ(session->scene()->source, "builtin:showcase");
}

TEST_F(SessionTest, AProjectsUnknownKeysAreReported) {
  start(model);
  std::string text = project_text(session->document(), folder.path());
  text.insert(1, R"("sparkle": 1,)");
  session->open({folder.write("odd.lucida", text).string()});
  ASSERT_TRUE(settles());
  EXPECT_THAT(session->warnings(), testing::Contains(HasSubstr("sparkle")));
  EXPECT_EQ(session->name(), "odd.lucida");
}

class SessionFault : public SessionTest {
 protected:
  void SetUp() override { setenv("LUCIDA_FAULTS", folder.path().c_str(), 1); }
  void TearDown() override {
    session.reset();
    unsetenv("LUCIDA_FAULTS");
  }

  /// Strikes a render that would otherwise never end.
  Fault fault_after(const char* name) {
    move_the_strip();
    session->params().set(&Settings::Render::spp, 1 << 24);
    EXPECT_TRUE(until([this] { return session->engine().status().stats.samples > 1; }));
    folder.write(name, "");
    session->params().set(&Settings::Env::source, "sky");
    EXPECT_TRUE(settles());
    session->params().set(&Settings::Render::spp, 2);
    return session->engine().status().fault;
  }
  void expect_a_picture_from_the_cpu() {
    ASSERT_TRUE(settles());
    EXPECT_EQ(session->engine().status().error, "");
    EXPECT_EQ(session->engine().take_frame()->samples, 2);
    EXPECT_FALSE(session->engine().take_frame()->device().is_cuda());
    EXPECT_EQ(session->document().edits.objects.size(), 1);
  }
};

TEST_F(SessionFault, OutOfHostMemoryCanBeTriedAgain) {
  start(model);
  EXPECT_EQ(fault_after("memory-cpu"), Fault::kOutOfMemory);
  fs::remove(folder.path() / "memory-cpu");
  session->retry();
  expect_a_picture_from_the_cpu();
}

TEST_F(SessionFault, OutOfGpuMemoryLeavesTheCpu) {
  LUCIDA_SKIP_WITHOUT_GPU();
  start(model, "cuda:0");
  EXPECT_EQ(fault_after("memory-cuda"), Fault::kOutOfMemory);
  session->set_device("cpu");
  expect_a_picture_from_the_cpu();
}

}  // namespace
}  // namespace lucida
