// The ground plane and transparent backgrounds, against the view factor of a sphere.
#include "kernels/light/skies.h"
#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(GroundPlane);

/// Looks at the ground right under a black unit sphere at height 2, which hides a quarter of its light.
Stage under_a_sphere(Ground::Mode mode) {
  Stage stage{.camera = {.eye = {0, 1, 8}, .fov = 0.01F}, .sky = vec3(2)};
  stage.add_sphere({0, 2, 0}, 1, matte(0));
  stage.settings.ground = {.mode = mode, .albedo = vec3(0.5F)};
  return stage;
}

vec4 mean_with_alpha(const ImageF& image) {
  vec4 sum(0);
  for (const vec4 pixel : image.pixels) sum += pixel;
  return sum / static_cast<float>(image.pixels.size());
}

TEST_P(GroundPlane, MatteGroundReflectsTheSkyThatItSees) {
  Stage stage = under_a_sphere(Ground::Mode::kMatte);
  EXPECT_NEAR(stage.mean(device).y, 2 * 0.5F * 0.75F, 0.003F);
  stage.settings.clay = 0;
  EXPECT_NEAR(stage.mean(device).y, 2 * 0.5F * 0.75F, 0.003F);
}

TEST_P(GroundPlane, ShadowDarkensTheBackgroundByTheLightThatIsHidden) {
  Stage stage = under_a_sphere(Ground::Mode::kShadows);
  EXPECT_NEAR(stage.mean(device).y, 2 * 0.75F, 0.005F);
  stage.sky_map = ImageF({16, 8}, vec4(2));
  EXPECT_NEAR(stage.mean(device).y, 2 * 0.75F, 0.01F);
  // A hidden sun as strong as the sky.
  stage.add_light({.kind = scene::Light::Kind::kSun, .intensity = 2 * kPi});
  EXPECT_NEAR(stage.mean(device).y, 2 * 0.375F, 0.01F);
}

TEST_P(GroundPlane, FarFromObjectsItIsTheBackgroundWithoutNoise) {
  Stage stage{.camera = {.eye = {0, 1, 0}, .target = {0, 0, -3}}, .sky_map = sun_and_sky(40, 0)};
  stage.add_sphere({0, -5, 50}, 1, matte(1));
  const ImageF background = stage.render(device, 1);
  stage.settings.ground.mode = Ground::Mode::kShadows;
  const ImageF ground = stage.render(device, 1);
  for (std::size_t i = 0; i < ground.pixels.size(); ++i)
    EXPECT_NEAR(ground.pixels[i].y, background.pixels[i].y, 1e-4F);
}

TEST_P(GroundPlane, NoLightComesThroughIt) {
  Stage stage{.sky_map = ImageF({16, 8}, vec4(1))};
  stage.add_sheet(0, 0.1F, matte(1));
  stage.settings.ground = {.mode = Ground::Mode::kMatte, .height = -1, .albedo = vec3(0)};
  EXPECT_NEAR(stage.mean(device).y, 0.5F, 0.005F);
}

TEST_P(GroundPlane, OverATransparentBackgroundTheShadowIsAlpha) {
  Stage stage = under_a_sphere(Ground::Mode::kShadows);
  stage.settings.transparent = true;
  const vec4 shadow = mean_with_alpha(stage.render(device, 1024));
  EXPECT_EQ(vec3(shadow), vec3(0));
  EXPECT_NEAR(shadow.w, 0.25F, 0.003F);
}

TEST_P(GroundPlane, ALampLeavesAlphaAlone) {
  Stage stage = under_a_sphere(Ground::Mode::kShadows);
  stage.settings.transparent = true;
  stage.add_light({.position = {1, 0.5F, 0}, .intensity = 100});
  EXPECT_NEAR(mean_with_alpha(stage.render(device, 1024)).w, 0.25F, 0.003F);
  stage.sky = vec3(0);
  EXPECT_LT(length(mean_with_alpha(stage.render(device, 16))), 1e-6F);
}

TEST_P(GroundPlane, AShadowInAlphaIsSampledDownToTheNoiseThreshold) {
  Stage stage = under_a_sphere(Ground::Mode::kShadows);
  stage.settings.transparent = true;
  stage.settings.sampler = SamplerKind::kPhilox;
  stage.settings.noise_threshold = 0.02F;
  float squares = 0;
  for (const vec4 pixel : stage.render(device, 4096).pixels) squares += sqr(pixel.w - 0.25F) / 64;
  EXPECT_LT(std::sqrt(squares), 1.3F * 0.02F * 0.75F);
}

TEST_P(GroundPlane, InFogTheShadowDoesNotDependOnHowLightIsSampled) {
  Stage stage = under_a_sphere(Ground::Mode::kShadows);
  stage.add_sphere({0, -20, 0}, 1, matte(0));
  stage.sky_map = ImageF({16, 8}, vec4(2));
  stage.settings.fog.absorption = vec3(0.1F);
  const float aimed = stage.mean(device).y;
  stage.settings.light_sampling = false;
  EXPECT_NEAR(stage.mean(device).y, aimed, 0.01F);
}

TEST_P(GroundPlane, ATransparentPictureIsPremultipliedAndStillLit) {
  Stage stage{.sky = vec3(1), .size = {1, 1}};
  stage.add(quad({1, 0, 0}, {1, 0, 0}, {0, 1, 0}), matte(0.6F));
  stage.settings.transparent = true;
  const vec4 edge = stage.render(device, 1024).pixels[0];
  EXPECT_NEAR(edge.w, 0.5F, 0.002F);
  EXPECT_NEAR(edge.y, 0.3F, 0.002F);
}

}  // namespace
}  // namespace lucida::kernels
