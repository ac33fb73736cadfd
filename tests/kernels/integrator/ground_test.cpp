// The ground plane and transparent backgrounds, against the view factor of a sphere.
#include "kernels/integrator/ground.h"

#include "kernels/light/skies.h"
#include "tests/kernels/integrator/stage.h"
#include "tests/support/random.h"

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
  stage.settings.ground.shadow = 2;
  EXPECT_NEAR(mean_with_alpha(stage.render(device, 1024)).w, 0.5F, 0.006F);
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

TEST_P(GroundPlane, APanelsShadowIsAlphaToo) {
  Stage stage = under_a_sphere(Ground::Mode::kShadows);
  stage.settings.transparent = true;
  // As strong there as the sky, and wholly hidden.
  stage.add_light(
      {.kind = scene::Light::Kind::kDisc, .position = {0, 10, 0}, .intensity = 200 * kPi, .radius = 1});
  EXPECT_NEAR(mean_with_alpha(stage.render(device, 1024)).w, 1 - 0.375F, 0.01F);
  stage.sky = vec3(0);
  stage.camera.target = {6, 0, 0};
  for (const vec4 pixel : stage.render(device, 4).pixels) EXPECT_NEAR(pixel.w, 0, 1e-4F);
}

TEST_P(GroundPlane, AGlossyFloorMirrorsBySchlicksFresnel) {
  Stage stage{.camera = {.eye = {0, 1, std::sqrt(3.0F)}, .fov = 0.01F}, .sky_map = ImageF({16, 8}, vec4(1))};
  stage.add_sphere({0, -5, 0}, 1, matte(0));
  stage.settings.ground = {
      .mode = Ground::Mode::kGlossy, .albedo = vec3(0), .reflectance = 0.2F, .roughness = 0.1F};
  EXPECT_NEAR(stage.mean(device).y, 0.2F + 0.8F / 32, 0.003F);
  stage.settings.ground.albedo = vec3(1);
  EXPECT_NEAR(stage.mean(device).y, 1, 0.01F);
}

TEST_P(GroundPlane, AFadedFloorMeetsTheBackgroundWithNoEdge) {
  Stage stage{.camera = {.eye = {0, 30, 0.01F}, .fov = 0.5F}, .sky = vec3(1), .size = {128, 1}};
  stage.add_sphere({0, -5, 0}, 1, matte(0));
  stage.settings.ground = {.mode = Ground::Mode::kMatte, .albedo = vec3(0), .fade = 8};
  const ImageF row = stage.render(device, 4);
  stage.settings.transparent = true;
  const ImageF clear_row = stage.render(device, 4);
  EXPECT_EQ(row.pixels[64].y, 0);
  EXPECT_EQ(row.pixels[127].y, 1);
  for (std::size_t i = 1; i < row.pixels.size(); ++i) {
    EXPECT_NEAR(row.pixels[i].y, row.pixels[i - 1].y, 0.06F);
    EXPECT_NEAR(clear_row.pixels[i].w, 1 - row.pixels[i].y, 1e-5F);
  }
}

TEST_P(GroundPlane, AWhiteBackdropVanishesInAFurnace) {
  Stage stage{.camera = {.eye = {0, 2, 8}, .target = {0, 1, 0}, .fov = 60},
              .sky_map = ImageF({16, 8}, vec4(1))};
  stage.add_sphere({0, 1, 0}, 1, matte(1));
  stage.settings.ground = {.mode = Ground::Mode::kBackdrop, .albedo = vec3(1), .curve = 2};
  EXPECT_NEAR(stage.mean(device, 512).y, 1, 0.01F);
  // From any side it fills the picture.
  stage.settings.ground.albedo = vec3(0);
  stage.settings.max_bounces = 0;
  for (const vec3 eye : {vec3(0, 2, 8), vec3(8, 1, 0), vec3(-5, 3, -5)}) {
    stage.camera.eye = eye;
    EXPECT_EQ(stage.mean(device, 1).y, 0);
  }
}

TEST(Backdrop, RaysEndWhereMarchingLeavesTheSpaceBeforeIt) {
  const Ground ground{
      .mode = Ground::Mode::kBackdrop, .height = -1, .curve = 2, .back = {0.6F, -0.8F}, .curve_start = 1};
  const auto inside = [](vec3 p) {
    const float along = 0.6F * p.x - 0.8F * p.z;
    return p.y > -1 && along < 3 && (along < 1 || p.y > 1 || std::hypot(along - 1, p.y - 1) < 2);
  };
  Random random(3);
  for (int i = 0; i < 2000; ++i) {
    const vec3 origin = 4.0F * sample_cap(random.square(), 2) * random.unit();
    const Ray ray{origin, kInfinity, sample_cap(random.square(), 2), 0};
    float t = 0;
    while (t < 20 && inside(ray.origin + t * ray.direction)) t += 0.01F;
    const float found = ground_distance(ground, ray);
    if (t == 0 || t >= 20) {
      EXPECT_GT(found, 19.9F);
      continue;
    }
    ASSERT_NEAR(found, t, 0.012F);
    const GroundPoint point = ground_point(ground, ray, found);
    EXPECT_TRUE(inside(point.position + 0.01F * point.normal) &&
                !inside(point.position - 0.01F * point.normal));
  }
}

}  // namespace
}  // namespace lucida::kernels
