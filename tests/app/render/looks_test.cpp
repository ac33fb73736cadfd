// Looks: how they frame a model, what outranks them, and how they open a room.
#include "app/render/looks.h"

#include <glm/trigonometric.hpp>

#include "app/io/builtin/builtin.h"
#include "app/render/framing.h"
#include "app/render/scene_defaults.h"
#include "kernels/camera/lens.h"
#include "kernels/light/environment_blur.h"
#include "tests/app/render/shoot.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"

namespace lucida::render {
namespace {

using namespace test;

Params under_look(const scene::Scene& scene, Look look, Params params = {}, float aspect = 1) {
  params.set(&Settings::Scene::look, look);
  apply_scene_defaults(scene::PosedScene(scene), aspect, params);
  return params;
}

/// From -1 to 1 across the picture.
Bounds outline_in_picture(std::span<const vec3> points, const kernels::Camera& camera, ivec2 size) {
  const kernels::Lens lens(camera, size, vec3(0));
  Bounds seen;
  for (const vec3 p : points) seen.grow(vec3(2.0F * vec2(lens.locate(p)) / vec2(size) - 1.0F, 0));
  return seen;
}

TEST(Looks, AnyShapeIsCentredAndFillsThePictureOneWay) {
  Random random(5);
  for (int trial = 0; trial < 40; ++trial) {
    const float scale = std::pow(10.0F, 6 * random.unit() - 3);
    const vec3 stretch = scale * (0.03F + vec3(random.square(), random.unit()));
    kernels::Mesh mesh;
    for (u32 i = 0; i < 30; ++i)
      mesh.positions.push_back(stretch * (3.0F + vec3(random.square(), random.unit())));
    for (u32 i = 0; i < 30; i += 3) mesh.triangles.emplace_back(i, i + 1, i + 2);
    SceneBuilder builder;
    builder.add(mesh, matte(0.5F));
    const ivec2 size(trial % 2 == 0 ? 1600 : 600, 900);
    const Params params = under_look(builder.scene, Look::kProduct, {}, static_cast<float>(size.x) / 900);
    const Bounds seen = outline_in_picture(mesh.positions, camera_from(params), size);
    EXPECT_LT(length(seen.centre()), 0.01F) << trial;
    EXPECT_NEAR(max_component(seen.hi), 0.84F, 0.01F) << trial;
  }
}

TEST(Looks, ATurntableKeepsEverySideInThePicture) {
  SceneBuilder builder;
  const kernels::Mesh plank = cuboid({5, 0, -2}, {6, 0.5F, 2});
  builder.add(plank, matte(0.5F));
  const kernels::Camera camera =
      turntable_camera(survey(scene::PosedScene(builder.scene)), normalize(vec3(1, 0.4F, 1)), 27, 16 / 9.0F);
  float most = 0;
  for (int degrees = 0; degrees < 360; degrees += 5) {
    std::vector<vec3> turned = plank.positions;
    for (vec3& p : turned)
      p = camera.target + glm::mat3(scene::rotation_about({0, 1, 0}, degrees)) * (p - camera.target);
    const Bounds seen = outline_in_picture(turned, camera, {1600, 900});
    most = std::max({most, max_component(seen.hi), max_component(-seen.lo)});
  }
  EXPECT_NEAR(most, 0.84F, 0.02F);
}

TEST(Looks, AWideFloorIsNoPartOfTheOutline) {
  SceneBuilder builder;
  const kernels::Mesh crate = cuboid({2, 0, 2}, {3, 1, 3});
  builder.add(crate, matte(0.5F));
  builder.add(quad({}, {50, 0, 0}, {0, 0, -50}), matte(0.5F));
  const Bounds seen =
      outline_in_picture(crate.positions, camera_from(under_look(builder.scene, Look::kProduct)), {90, 90});
  EXPECT_NEAR(max_component(seen.hi), 0.84F, 0.01F);
}

TEST(Looks, ACircuitBoardIsNoFloor) {
  SceneBuilder builder;
  builder.add(cuboid({-5, 0, -4}, {5, 0.06F, 4}), matte(0.5F));
  builder.add(cuboid({1, 0.06F, 1}, {2, 0.5F, 2}), matte(0.5F));
  EXPECT_FALSE(survey(scene::PosedScene(builder.scene)).has_floor);
}

TEST(Looks, TheUsersValuesOutrankThem) {
  SceneBuilder builder;
  builder.add_sphere({}, 1, matte(0.5F));
  Params own;
  own.set(&Settings::Env::source, "sky");
  own.set(&Settings::Camera::eye, {0, 9, 9});
  const Settings settings = settings_from(under_look(builder.scene, Look::kDark, own));
  EXPECT_EQ(settings.env.source, "sky");
  EXPECT_EQ(settings.env.rotation, 0);
  EXPECT_EQ(settings.camera.eye, glm::dvec3(0, 9, 9));
  EXPECT_EQ(settings.ground.mode, kernels::Ground::Mode::kGlossy);
}

TEST(Looks, TheirLightsTurnWithTheCamera) {
  SceneBuilder builder;
  builder.add_sphere({}, 1, matte(0.5F));
  for (const Look look : {Look::kNone, Look::kDark}) {
    Params params = under_look(builder.scene, look);
    params.set(&Settings::Camera::eye, {-4, 1, 0});
    params.set(&Settings::Camera::target, {0, 0, 0});
    turn_lights_to_camera(params);
    EXPECT_EQ(params[&Settings::Env::rotation], look == Look::kNone ? 0 : -90);
  }
}

TEST(Looks, TheProductLookLeavesAStagedSceneAlone) {
  const scene::Scene cornell = io::builtin_scene("cornell");
  EXPECT_EQ(under_look(cornell, Look::kProduct).values(Params::kFile),
            under_look(cornell, Look::kNone).values(Params::kFile));
}

LUCIDA_DEVICE_SUITE(LookPictures);

TEST_P(LookPictures, ARoomOfSingleSidedWallsIsLitFromOutside) {
  kernels::Material plaster = matte(0.7F);
  plaster.cull_back_faces = true;
  kernels::Mesh walls = cuboid({-3, 0, -2}, {3, 2.5F, 2});
  SceneBuilder block;
  block.add(walls, plaster);
  EXPECT_FALSE(under_look(block.scene, Look::kProduct)[&Settings::Render::cutaway]);

  for (uvec3& triangle : walls.triangles) std::swap(triangle.x, triangle.y);
  SceneBuilder room;
  room.add(walls, plaster);
  Settings settings = settings_from(under_look(room.scene, Look::kProduct));
  settings.camera.fov = 5;
  EXPECT_GT(mean_red(fresh_pixels(device, room.scene, {}, settings, {8, 8}, 16)), 0.3F);
  settings.render.cutaway = false;
  EXPECT_EQ(mean_red(fresh_pixels(device, room.scene, {}, settings, {8, 8}, 16)), 0);

  // Long, turned, and off the middle of a wide yard.
  SceneBuilder yard;
  glm::mat4 placed(glm::mat3(scene::rotation_about({0, 1, 0}, 45)) * glm::mat3(2, 0, 0, 0, 1, 0, 0, 0, 0.7F));
  placed[3] = {20, 0.01F, 0, 1};
  yard.add(walls, plaster, placed);
  yard.add(quad({}, {50, 0, 0}, {0, 0, -50}), plaster);
  settings = settings_from(under_look(yard.scene, Look::kProduct));
  settings.camera.fov = 2;
  EXPECT_GT(mean_red(fresh_pixels(device, yard.scene, {}, settings, {8, 8}, 16)), 0.3F);
}

TEST_P(LookPictures, AFilesOwnLightsAreTurnedDownAndTheUsersAreNot) {
  for (const bool in_file : {true, false}) {
    SceneBuilder builder;
    builder.add_sheet(0, 1, matte(1));
    scene::Light sun = sun_from({0, 0, 1});
    sun.intensity = 1000;
    const Id<scene::Node> node = builder.add_light(sun);
    if (in_file)
      builder.scene.nodes.edit(node).model =
          builder.scene.models.add({.root = builder.scene.file_nodes.add({})});
    Settings settings = looking_down_z();
    settings.render.file_lights = under_look(builder.scene, Look::kProduct)[&Settings::Render::file_lights];
    EXPECT_NEAR(mean_red(fresh_pixels(device, builder.scene, {}, settings, {2, 2}, 1)) * kPi,
                in_file ? 1.2F : 1000, 0.01F);
  }
}

TEST_P(LookPictures, BlurringTheBackgroundLeavesTheLightAlone) {
  SceneBuilder builder;
  builder.add_sphere({}, 1, metal(0));
  Settings settings = looking_down_z(10);
  settings.env.source = "softboxes";
  const auto seen = [&](vec3 target, double blur) {
    settings.camera.target = target;
    settings.background.blur = blur;
    return mean_red(fresh_pixels(device, builder.scene, {}, settings, {4, 4}, 4));
  };
  EXPECT_EQ(seen({0, 0, 0}, 0), seen({0, 0, 0}, 20));
  const vec3 key = vec3(settings.camera.eye) + vec3(-0.53F, 0.62F, 0.59F);
  EXPECT_LT(seen(key, 20), 0.7F * seen(key, 0));
}

// A Gaussian of deviation s scales a spherical harmonic of degree l by exp(-l (l + 1) s^2 / 2).
TEST(EnvironmentBlur, DampsAHarmonicAsOnASphere) {
  ImageF map({512, 256});
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 512; ++x)
      map.at(x, y) =
          vec4(1 + std::pow(std::sin(kPi * (y + 0.5F) / 256), 6.0F) * std::cos(6 * kPi * (x + 0.5F) / 256));
  }
  const ImageF blurred = kernels::blurred_environment(map, 8);
  EXPECT_NEAR(blurred.at(0, blurred.size.y / 2).x, 1 + std::exp(-21 * sqr(glm::radians(8.0F))), 0.03F);
}

}  // namespace
}  // namespace lucida::render
