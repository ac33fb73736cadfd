// Named views, the move through them, and the lens as a photographer gives it.
#include <gmock/gmock.h>

#include "app/project/history.h"
#include "app/project/project_file.h"
#include "app/project/view_move.h"
#include "app/render/scene_defaults.h"
#include "kernels/camera/lens.h"
#include "kernels/core/error.h"
#include "tests/app/render/ball_scene.h"
#include "tests/support/random.h"

namespace lucida::project {
namespace {

using Lensed = render::Settings::Camera;

kernels::Camera moved(const std::vector<NamedView>& views, double share, bool loop = false) {
  Params params;
  apply_move(views, share, params, loop);
  return render::camera_from(params);
}

std::vector<NamedView> any_views(test::Random& random, int count) {
  std::vector<NamedView> views;
  for (int i = 0; i < count; ++i) {
    const vec3 target = random.cube();
    views.push_back({free_view_name(views),
                     {.eye = target + random.between(2, 6) * random.direction(),
                      .target = target,
                      .focal_length = random.between(20, 100),
                      .f_stop = random.between(2, 8),
                      .shift_y = random.between(-5, 5)}});
  }
  return views;
}

TEST(CameraLens, AgreesWithAPhotographersTables) {
  // A 50 mm lens sees 27.0 degrees of a 24 mm frame, and at f/2 its pupil is 25 mm across.
  const kernels::Camera normal = render::camera_from(Lensed{.aperture = 7, .focal_length = 50, .f_stop = 2});
  EXPECT_NEAR(normal.fov, 27.0, 0.01);
  EXPECT_FLOAT_EQ(normal.aperture, 0.0125F);
  EXPECT_FLOAT_EQ(
      render::camera_from(Lensed{.focal_length = 50, .f_stop = 2, .metres_per_unit = 0.01}).aperture, 1.25F);
  EXPECT_NEAR(render::focal_length_of({.fov = 53.13}), 24, 0.001);
  EXPECT_NEAR(render::f_stop_of({.fov = 53.13, .aperture = 0.003}), 4, 0.001);
  // Shifted by half the frame, a level camera has the horizon on the picture's bottom edge.
  const kernels::Lens risen(render::camera_from(Lensed{.shift_x = 6, .shift_y = 12}), {36, 24}, {});
  EXPECT_LT(distance(vec2(risen.locate({0, 0, -100})), vec2(12, 24)), 1e-4F);
}

TEST(CameraLens, TakesTheFilesUnitsOrGuessesThem) {
  const auto unit = [](const std::string& file, double given, double radius) {
    scene::Scene scene;
    const Id<scene::Node> root = scene.nodes.add({});
    scene.file_nodes = scene.nodes;
    test::add_ball(scene, {}, radius);
    scene.models.add({.source = file, .files = {file}, .root = root, .metres_per_unit = given});
    Params params;
    render::apply_scene_defaults(scene::PosedScene(scene), 1, params);
    return params[&Lensed::metres_per_unit];
  };
  EXPECT_EQ(unit("city.glb", 1, 900), 1);
  EXPECT_EQ(unit("ring.fbx", 0.01, 1), 0.01);
  EXPECT_EQ(unit("bunny.obj", 0, 0.1), 1);
  EXPECT_EQ(unit("hall.obj", 0, 1500), 0.01);
  EXPECT_EQ(unit("BRACKET.STL", 0, 20), 0.001);
}

TEST(NamedViews, ComeBackFromAFileAndFromUndo) {
  test::Random random(1);
  Document document{.source = "builtin:cornell"};
  History history(document);
  document.views = any_views(random, 5);
  document.views[1].name = "\"a/b\" ## %s \xff";
  document.views[2].camera = {.up = {0, 0, 1}, .orthographic = true};
  const OpenedDocument opened = parse_project(project_text(document, ""), "");
  EXPECT_EQ(opened.document.views, document.views);
  EXPECT_THAT(opened.warnings, testing::IsEmpty());
  ASSERT_TRUE(history.undo(document));
  EXPECT_THAT(document.views, testing::IsEmpty());
  ASSERT_TRUE(history.redo(document));
  EXPECT_EQ(document.views, opened.document.views);
}

TEST(NamedViews, TypedOnesAreCheckedAndFound) {
  const auto parse = [](const std::string& views) {
    return parse_project(R"({"lucida": 2, "views": [)" + views + "]}", "");
  };
  const auto refuses = [&](const std::string& views, const char* why) {
    EXPECT_THAT([&] { parse(views); }, testing::ThrowsMessage<Error>(testing::HasSubstr(why)));
  };
  const std::string place = R"("eye": [0, 1, 2], "target": [0, 0, 0])";
  refuses(R"({"eye": [0, 1, 2]})", "views[0].target is missing");
  refuses(R"({"eye": [0, 1, 2], "target": [0, 1, 2]})", "the same point");
  refuses(R"({"f_stop": -1, )" + place + "}", "views[0].f_stop takes");
  refuses(R"({"name": "a", )" + place + R"(}, {"name": "A", )" + place + "}", "no other view has");

  const OpenedDocument opened = parse("{" + place + R"(}, {"name": "Hero", "iso": 100, )" + place + "}");
  const std::vector<NamedView>& views = opened.document.views;
  EXPECT_THAT(opened.warnings, testing::ElementsAre(testing::HasSubstr("iso")));
  EXPECT_EQ(&find_view(views, "hero"), &views[1]);
  EXPECT_EQ(find_view(views, "0").name, "View 1");
  EXPECT_THAT([&] { find_view(views, "top"); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("has \"View 1\", \"Hero")));
  EXPECT_EQ(free_view_name(views, " hero "), "hero 2");
}

TEST(NamedViews, OutrankAllThatTheCameraHadButItsShutter) {
  Params params;
  params.set(&Lensed::aperture, 0.5, Params::kFile);
  params.set(&Lensed::focal_length, 200);
  params.set(&Lensed::shutter, 0.25);
  const NamedView view{"plain", {.eye = {1, 2, 3}, .fov = 20}};
  EXPECT_FALSE(shows_view(params, view));
  apply_view(view, params);
  EXPECT_TRUE(shows_view(params, view));
  const kernels::Camera camera = render::camera_from(params);
  EXPECT_EQ(vec3(camera.fov, camera.aperture, camera.shutter), vec3(20, 0, 0.25F));
}

TEST(ViewMove, CirclesWhatBothViewsLookAtAndZoomsEvenly) {
  const std::vector<NamedView> views = {{"front", {.eye = {0, 0, 5}, .focal_length = 25}},
                                        {"back", {.eye = {0, 0, -5}, .focal_length = 100}}};
  for (int i = 0; i <= 20; ++i) {
    const kernels::Camera camera = moved(views, i / 20.0);
    EXPECT_NEAR(length(camera.eye), 5, 1e-4);
    EXPECT_NEAR(camera.eye.y, 0, 1e-4);
    EXPECT_LT(length(camera.target), 1e-4);
  }
  EXPECT_NEAR(moved(views, 0.5).fov, 27.0, 0.01);
  // It sets off and arrives at rest: the mean speed would cover 0.16.
  EXPECT_LT(distance(moved(views, 0.01).eye, vec3(0, 0, 5)), 0.01);
  EXPECT_LT(distance(moved(views, 0.99).eye, vec3(0, 0, -5)), 0.01);
  EXPECT_LT(distance(moved(views, 0.25, true).eye, -moved(views, 0.75, true).eye), 1e-3);
}

TEST(ViewMove, TurnsOnTheSpotWhereTheEyeStays) {
  const std::vector<NamedView> views = {{"door", {.eye = {1, 2, 3}, .target = {1, 2, -1}}},
                                        {"window", {.eye = {1, 2, 3}, .target = {5, 2, 3}}}};
  const kernels::Camera half = moved(views, 0.5);
  EXPECT_LT(distance(half.eye, vec3(1, 2, 3)), 1e-5);
  EXPECT_LT(distance(normalize(half.target - half.eye), normalize(vec3(1, 0, -1))), 1e-5);
}

TEST(ViewMove, PassesThroughEachViewWithNoJumpOrJolt) {
  test::Random random(2);
  for (int round = 0; round < 30; ++round) {
    const bool loop = round % 2 == 0;
    const std::vector<NamedView> views = any_views(random, 4);
    for (int i = 1; i < 3; ++i) {
      const double share = i / (loop ? 4.0 : 3.0);
      constexpr double kStep = 2e-4;
      const kernels::Camera at = moved(views, share, loop);
      const kernels::Camera before = moved(views, share - kStep, loop);
      const kernels::Camera after = moved(views, share + kStep, loop);
      EXPECT_EQ(at.eye, vec3(views[i].camera.eye));
      EXPECT_LT(length(before.eye + after.eye - 2.0F * at.eye), 2e-4) << round;
      EXPECT_LT(length(before.target + after.target - 2.0F * at.target), 2e-4) << round;
      EXPECT_NEAR(after.fov, at.fov, 0.1);
      EXPECT_NEAR(after.aperture, at.aperture, 1e-4);
      EXPECT_NEAR(after.shift.y, at.shift.y, 1e-3);
      EXPECT_NEAR(cross(after.target - after.eye, after.up).y, 0, 1e-4) << "the horizon stays level";
    }
  }
}

TEST(ViewMove, ReachesAnOrthographicViewFromAboveWithNoCut) {
  const std::vector<NamedView> views = {{"hero", {.eye = {3, 2, 4}, .up = {0.2F, 1, 0}}},
                                        {"top", {.eye = {0, 6, 0}, .up = {0, 0, -1}, .orthographic = true}}};
  const auto seen = [&](int step) {
    return vec2(kernels::Lens(moved(views, step / 200.0), {100, 100}, {}).locate({1, 1, 1}));
  };
  for (int step = 0; step < 200; ++step) EXPECT_LT(distance(seen(step), seen(step + 1)), 0.6F) << step;
}

}  // namespace
}  // namespace lucida::project
