// Rectangles, discs and suns of some size, against the closed forms of their irradiance.
#include <glm/trigonometric.hpp>

#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;
using LightKind = scene::Light::Kind;

LUCIDA_DEVICE_SUITE(SizedLights);

/// It hangs between the camera and a sheet at z = 0, and faces the sheet.
scene::Light panel_at(LightKind kind, float z) {
  return {.kind = kind, .position = {0, 0, z}, .direction = {0, 0, -1}};
}

void expect_on_white(const Device& device, const scene::Light& light, float radiance) {
  for (const bool sampled : {true, false}) {
    Stage stage{.settings = {.light_sampling = sampled}};
    stage.add_sheet(0, 1, matte(1));
    stage.add_light(light);
    EXPECT_NEAR(stage.mean(device).y / radiance, 1, 0.01F) << sampled;
  }
}

TEST_P(SizedLights, ADiscGivesItsViewFactor) {
  scene::Light disc = panel_at(LightKind::kDisc, 1.5F);
  disc.radius = 1;
  expect_on_white(device, disc, 1 / (kPi * (1 + sqr(1.5F))));
}

TEST_P(SizedLights, ARectangleGivesItsViewFactorAtAnyRoll) {
  scene::Light rectangle = panel_at(LightKind::kRectangle, 1);
  rectangle.width = 4;
  rectangle.roll = 35;
  const auto side = [](float a, float b) {
    return a / std::hypot(1.0F, a) * std::atan(b / std::hypot(1.0F, a));
  };
  expect_on_white(device, rectangle, 2 / kPi * (side(2, 0.5F) + side(0.5F, 2)) / 4);
}

TEST_P(SizedLights, SpreadShadesTheLightAsSlatsDo) {
  scene::Light disc = panel_at(LightKind::kDisc, 1);
  disc.radius = 1.2F;
  disc.spread = 90;
  expect_on_white(device, disc, (1 - kPi / 4) / (kPi * sqr(disc.radius)));
}

TEST_P(SizedLights, ASunOfSomeSizeGivesTheMeanCosineOfItsDisc) {
  scene::Light sun = sun_from({0, 0, 1});
  sun.angle = 80;
  expect_on_white(device, sun, (1 + std::cos(glm::radians(40.0F))) / 2);
}

TEST_P(SizedLights, HalfHiddenTheSunGivesHalfItsLight) {
  Stage stage{.camera = {.eye = {3, 0, 5}, .fov = 0.001F}};
  stage.add_sheet(0, 1, matte(1));
  stage.add(quad({-5, 0, 2}, {5, 0, 0}, {0, 5, 0}), matte(0));
  scene::Light sun = sun_from({0, 0, 1});
  sun.angle = 5;
  stage.add_light(sun);
  EXPECT_NEAR(stage.mean(device).y, 0.5F, 0.01F);
}

TEST_P(SizedLights, HiddenFromTheCameraTheyStillShowInAMirror) {
  scene::Light sun = sun_from({0, 0, 1});
  sun.angle = 10;
  scene::Light rectangle = panel_at(LightKind::kRectangle, 6);
  rectangle.width = 2;
  const float sun_radiance = kPi / (2 * kPi * (1 - std::cos(glm::radians(5.0F))));
  for (auto [light, radiance] : {std::pair(sun, sun_radiance), std::pair(rectangle, 0.5F)}) {
    for (const bool visible : {false, true}) {
      light.camera_visible = visible;
      Stage stage;
      stage.add_sheet(0, 1, metal(0));
      stage.add_light(light);
      EXPECT_NEAR(stage.mean(device, 4).y / radiance, 1, 1e-3F);
      stage.camera.target = {0, 0, 9};
      EXPECT_NEAR(stage.mean(device, 4).y / radiance, visible ? 1 : 0, 1e-3F);
    }
  }
}

TEST_P(SizedLights, APanelHidesNoLightThatIsBehindIt) {
  Stage stage{.sky_map = ImageF({16, 8}, vec4(1))};
  stage.add_sheet(0, 1, matte(1));
  scene::Light disc = panel_at(LightKind::kDisc, 1);
  disc.radius = 1;
  stage.add_light(disc);
  disc.position.z = 2;
  stage.add_light(disc);
  EXPECT_NEAR(stage.mean(device).y, 1 + 1 / (2 * kPi) + 1 / (5 * kPi), 0.01F);
}

TEST_P(SizedLights, FogDimsAPanelAlikeHoweverItIsFound) {
  Stage stage{
      .settings = {.fog = {.absorption = vec3(0.2F), .scattering = vec3(0.2F)}, .fog_sphere = {0, 0, 0, 3}}};
  stage.add_sheet(0, 1, matte(1));
  scene::Light disc = panel_at(LightKind::kDisc, 1);
  disc.radius = 1;
  stage.add_light(disc);
  const float aimed = stage.mean(device, 2048).y;
  stage.settings.light_sampling = false;
  EXPECT_NEAR(stage.mean(device, 2048).y / aimed, 1, 0.03F);
}

// The wall sees only the light's image in a mirror, at a distance of 5 and 37 degrees from its normal.
TEST_P(SizedLights, PhotonsBringTheirLightByWayOfAMirror) {
  const scene::Light disc{.kind = LightKind::kDisc,
                          .position = {-1, 0, 4},
                          .direction = {3, 0, -4},
                          .intensity = 25 * kPi,
                          .radius = 0.02F,
                          .spread = 30};
  Stage stage{
      .camera = {.fov = 1}, .settings = {.max_bounces = 2, .caustics = Caustics::kOn}, .size = {16, 16}};
  stage.add_sheet(0, 0.3F, matte(1));
  stage.add(quad({1, 0, 4 / 3.0F}, {0, 0, 0.3F}, {0, 0.3F, 0}), metal(0));
  stage.add_light(disc);
  EXPECT_NEAR(stage.mean(device, 512).y, 0.8F, 0.04F);
}

// Illuminant A, by the matrix of IEC 61966-2-1.
TEST_P(SizedLights, KelvinsTintALightAndKeepItsLuminance) {
  Stage stage;
  stage.add_sheet(0, 1, matte(1));
  scene::Light sun = sun_from({0, 0, 1});
  sun.temperature = 2856;
  stage.add_light(sun);
  EXPECT_LT(distance(stage.mean(device, 1), vec3(1.845F, 0.826F, 0.233F)), 0.01F);
}

}  // namespace
}  // namespace lucida::kernels
