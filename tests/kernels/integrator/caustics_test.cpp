// Light that only photons find in time, against closed forms.
#include <glm/trigonometric.hpp>

#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Photons);

/// A white wall at z = 0, of which the camera sees half a unit, and a mirror that stands on it at x = 1.
Stage wall_and_mirror() {
  Stage stage{.camera = {.fov = 6}, .size = {16, 16}};
  stage.add_sheet(0, 9, matte(1));
  stage.add(quad({1, 0.5F, 1}, {0, 0, 0.9F}, {0, 1.2F, 0}), metal(0));
  return stage;
}

/// What the last of that many bounces adds.
vec3 last_bounce(Stage& stage, const Device& device, int bounces, int samples = 128) {
  stage.settings.max_bounces = bounces - 1;
  const vec3 before = stage.mean(device, samples);
  stage.settings.max_bounces = bounces;
  return stage.mean(device, samples) - before;
}

constexpr vec3 kLampPlace{0, 1.5F, 2};
/// The wall's radiance at the origin, for an intensity of 1 at the mirror image of that place.
float from_image() { return 2 / std::pow(length(kLampPlace + vec3(2, 0, 0)), 3.0F) * kInvPi; }

TEST_P(Photons, AMirrorAddsTheImageOfAPointASpotOrASun) {
  const scene::Light point{.position = kLampPlace};
  const scene::Light spot{
      .kind = scene::Light::Kind::kSpot, .position = kLampPlace, .direction = {2, -1.5F, -2}};
  for (const auto& [light, expected] :
       {std::pair(point, from_image()), {spot, from_image()}, {sun_from({-1, 0, 1}), std::sqrt(0.5F)}}) {
    Stage stage = wall_and_mirror();
    stage.add_light(light);
    EXPECT_NEAR(last_bounce(stage, device, 2).x / expected, 1, 0.02F);
    stage.settings.caustics = Caustics::kOff;
    EXPECT_EQ(last_bounce(stage, device, 2, 4).x, 0);
  }
}

// Photons take the smallest, camera paths the largest, and they share those in between.
TEST_P(Photons, ALampOfAnySizeCountsOnce) {
  for (const float radius : {0.002F, 0.05F, 0.15F, 0.4F}) {
    for (const float roughness : {0.0F, 0.15F}) {
      Stage stage = wall_and_mirror();
      stage.settings.caustics = Caustics::kOn;
      stage.material({1}).roughness = roughness;
      stage.add_sphere(kLampPlace, radius, lamp(kInvPi / sqr(radius)));
      EXPECT_NEAR(last_bounce(stage, device, 2, 512).x / from_image(), 1, 0.03F)
          << radius << ", " << roughness;
    }
  }
}

TEST_P(Photons, AnEmissiveMeshAndTheSunOfAMapCastThem) {
  Stage meshed = wall_and_mirror();
  meshed.add(quad(kLampPlace, {0, 0.01F, 0}, {0.01F, 0, 0}), lamp(2500));
  EXPECT_NEAR(last_bounce(meshed, device, 2).x / from_image(), 2 / length(kLampPlace + vec3(2, 0, 0)),
              0.012F);

  // The mirror shows this sun at the same angle to the wall, so it doubles the light.
  for (const int column : {64, 448}) {
    Stage mapped = wall_and_mirror();
    mapped.sky_map = ImageF({512, 256}, vec4(0));
    mapped.sky_map.at(column, 127) = vec4(1e4F);
    const float direct = last_bounce(mapped, device, 1).x;
    if (direct > 0) {
      EXPECT_NEAR(last_bounce(mapped, device, 2).x / direct, 1, 0.02F);
      return;
    }
  }
  FAIL() << "the mirror hides both suns";
}

TEST_P(Photons, ManyLightsOfAllKindsAddUp) {
  Stage stage = wall_and_mirror();
  for (int i = 0; i < 20; ++i)
    stage.add_light({.position = kLampPlace, .intensity = 1 + static_cast<float>(i)});
  for (int i = 0; i < 6; ++i) stage.add_light(sun_from({-1, 0, 1}));
  EXPECT_NEAR(last_bounce(stage, device, 2, 256).x / (210 * from_image() + 6 * std::sqrt(0.5F)), 1, 0.02F);
}

TEST_P(Photons, FindASmallMirrorInALargeScene) {
  Stage stage{.camera = {.fov = 6}, .size = {16, 16}};
  stage.add_sheet(0, 5000, matte(1));
  stage.add_sphere({900, 900, 100}, 100, glass(0));
  stage.add(quad({1, 0, 1}, {0, 0, 0.05F}, {0, 0.05F, 0}), metal(0));
  stage.add_light(sun_from({-1, 0, 1}));
  const float seen = sqr(10 * std::tan(glm::radians(3.0F)));
  EXPECT_NEAR(last_bounce(stage, device, 2).x * seen / (0.01F * std::sqrt(0.5F)), 1, 0.02F);
}

/// Under a pane from z = 1 to 1.2, and so small that the pane sends it nothing back.
Stage under_a_pane(const Material& pane) {
  Stage stage{.camera = {.eye = {0, 0, 0.9F}, .fov = 6}, .size = {16, 16}};
  stage.add_sheet(0, 0.1F, matte(1));
  stage.add(cuboid({-0.5F, -0.5F, 1}, {0.5F, 0.5F, 1.2F}), pane);
  return stage;
}

TEST_P(Photons, ASunShinesThroughAPaneByFresnelAndBeer) {
  const vec3 absorption(0, 2, 5);
  const vec3 once = exp(-0.2F * absorption);
  for (const vec2 finish : {vec2(0, 0), vec2(0.1F, 0), vec2(0.25F, 0), vec2(0, 1)}) {
    Material pane = clear(1.5F, absorption);
    pane.roughness = finish.x;
    pane.dispersion = finish.y;
    Stage stage = under_a_pane(pane);
    stage.add_light(sun_from({0, 0, 1}));
    const vec3 expected = sqr(0.96F) * once / (1.0F - sqr(0.04F) * once * once);
    EXPECT_LT(max_component(abs(stage.mean(device, 256) / expected - 1.0F)), 0.03F) << finish.x << finish.y;
  }
}

TEST_P(Photons, APaneBringsALampNearer) {
  Stage stage = under_a_pane(glass(0));
  stage.add_light({.position = {0, 0, 1.4F}, .intensity = kPi});
  EXPECT_NEAR(stage.mean(device, 256).x * sqr(1.2F + 0.2F / 1.5F), 0.923F, 0.02F);
}

/// A white floor a unit under the water, with the sun overhead.
Stage pond() {
  Stage stage{.camera = {.eye = {0, 3, 0}, .target = {0, -1, 0}, .up = {0, 0, 1}, .fov = 6},
              .size = {16, 16}};
  stage.add(quad({0, -1, 0}, {2, 0, 0}, {0, 0, -2}), matte(1));
  stage.add(quad({}, {2, 0, 0}, {0, 0, -2}), clear(1.33F));
  stage.add_light(sun_from({0, 1, 0}));
  return stage;
}

TEST_P(Photons, ShowFromAboveTheWaterFromUnderItAndInAMirror) {
  const float passed = 1 - sqr(0.33F / 2.33F);
  Stage stage = pond();
  EXPECT_NEAR(last_bounce(stage, device, 3).x * sqr(1.33F / passed), 1, 0.02F);
  stage.camera.eye.y = -0.1F;
  EXPECT_NEAR(last_bounce(stage, device, 2).x / passed, 1, 0.02F);
  stage.camera = {.eye = {0, -0.5F, 0}, .target = {1, -0.75F, 0}, .fov = 3};
  stage.add(quad({1, -0.6F, 0}, {0, 0, 1}, {0, 0.35F, 0}), metal(0));
  EXPECT_NEAR(last_bounce(stage, device, 3, 1024).x / passed, 1, 0.04F);
}

TEST_P(Photons, BendBySnellsLawAndBlueMoreThanRed) {
  Stage stage = pond();
  stage.camera = {.eye = {-0.65F, -0.5F, 0}, .target = {-0.65F, -1, 0}, .up = {0, 0, -1}, .fov = 30};
  stage.size = {64, 16};
  stage.settings.max_bounces = 2;
  stage.scene.nodes.edit({2}).content = sun_from({1, 1, 0});
  stage.material({1}).dispersion = 2;
  for (const float x : {-2.02F, 2.02F}) stage.add(quad({x, 1e-3F, 0}, {2, 0, 0}, {0, 0, -3}), matte(0));
  const ImageF picture = stage.render(device, 256);
  vec3 sum(0);
  vec3 moment(0);
  for (int i = 0; i < 64 * 16; ++i) {
    sum += vec3(picture.pixels[i]);
    moment += vec3(picture.pixels[i]) * (static_cast<float>(i % 64) - 31.5F);
  }
  const vec3 x = moment / sum * (std::tan(glm::radians(15.0F)) / 16) - 0.65F;
  EXPECT_NEAR(x.y, -std::tan(std::asin(std::sqrt(0.5F) / 1.33F)), 0.01F);
  EXPECT_GT(x.z, x.y + 0.005F);
  EXPECT_GT(x.y, x.x + 0.003F);
}

TEST_P(Photons, LightTheGroundInBothModes) {
  Stage stage{.camera = {.eye = {0, 5, 0}, .up = {0, 0, 1}, .fov = 6}, .sky = vec3(0.001F), .size = {16, 16}};
  stage.add(quad({1, 1, 0}, {0, 0, 0.5F}, {0, 0.5F, 0}), metal(0));
  stage.add_light(sun_from({-1, 1, 0}));
  stage.settings.ground = {.mode = Ground::Mode::kMatte, .albedo = vec3(1)};
  EXPECT_NEAR(stage.mean(device, 128).x, 2 * std::sqrt(0.5F), 0.02F);
  stage.settings.ground.mode = Ground::Mode::kShadows;
  EXPECT_NEAR(stage.mean(device, 128).x / 0.001F, 2, 0.03F);
}

TEST_P(Photons, MakeABeamInFog) {
  constexpr float kDensity = 0.2F;
  Stage stage{.camera = {.fov = 2},
              .settings = {.fog = {.scattering = vec3(kDensity)}, .fog_sphere = {0, 0, 0, 1}},
              .size = {16, 16}};
  // It turns the sun down, across the view, in a beam that is a unit deep.
  stage.add(quad({0, 2, 0}, {0.3F, 0, 0}, {0, 0.5F, 0.5F}), metal(0));
  stage.add_light(sun_from({0, 0, 1}));
  float expected = 0;
  for (int i = 0; i < 100; ++i) {
    const float z = (static_cast<float>(i) - 49.5F) / 100;
    expected += kDensity / 4 * std::exp(-kDensity * (1 - z + std::sqrt(1 - z * z))) / 100;
  }
  stage.settings.max_bounces = 2;
  const float with = stage.mean(device, 512).x;
  stage.settings.caustics = Caustics::kOff;
  EXPECT_NEAR((with - stage.mean(device, 512).x) / expected, 1, 0.04F);
}

// A mirror ball sends what falls on it evenly in all directions.
TEST_P(Photons, AGlintHasTheLightOfItsLampAtFewSamples) {
  Stage stage{.camera = {.eye = {0, 0, 40}, .fov = 4}, .size = {32, 32}};
  stage.add_sphere({}, 1, metal(0));
  stage.add(quad({0, -30, 0}, {9, 0, 0}, {0, 0, -9}), matte(1e-3F));
  stage.add_sphere({60, 0, 80}, 0.05F, lamp(1e4F / (kPi * sqr(0.05F))));
  const float seen = sqr(2 * 39 * std::tan(glm::radians(2.0F)));
  stage.settings.caustics = Caustics::kOn;
  EXPECT_NEAR(stage.mean(device, 512).x * seen, 0.25F, 0.02F);
}

// The large lamp is found by camera paths alone, which is exact.
TEST_P(Photons, MilkUnderASmallLampIsAsBrightAsUnderALargeOne) {
  const auto brightness = [this](const scene::Light& light, Caustics caustics, int samples) {
    Stage stage{
        .camera = {.fov = 14}, .settings = {.max_bounces = 64, .caustics = caustics}, .size = {16, 16}};
    Material milk = clear(1.35F, vec3(0.5F));
    milk.medium.scattering = vec3(20);
    stage.add_sphere({}, 1, milk);
    stage.add_light(light);
    const float whole = stage.mean(device, samples).x;
    stage.settings.max_bounces = 1;
    return whole - stage.mean(device, samples).x;
  };
  scene::Light light{
      .kind = scene::Light::Kind::kSoft, .position = {9.6F, 0, 12.8F}, .intensity = 256, .radius = 4};
  const float expected = brightness(light, Caustics::kOff, 2048);
  light.radius = 0.01F;
  EXPECT_NEAR(brightness(light, Caustics::kAuto, 128) / expected, 1, 0.05F);
  light.kind = scene::Light::Kind::kPoint;
  EXPECT_NEAR(brightness(light, Caustics::kAuto, 128) / expected, 1, 0.05F);
}

Stage ball_on_a_wall(float lamp_radius) {
  Stage stage{.camera = {.fov = 30}, .size = {48, 32}};
  stage.add_sheet(0, 9, matte(0.5F));
  stage.add_sphere({0, 0, 0.6F}, 0.5F, glass(0));
  stage.add_sphere({4, 0, 5}, lamp_radius, lamp(20 / sqr(lamp_radius)));
  return stage;
}

float largest_difference(const ImageF& a, const ImageF& b) {
  float largest = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    largest = std::max(largest, max_component(vec3(abs(a.pixels[i] - b.pixels[i]) / (a.pixels[i] + 0.1F))));
  return largest;
}

TEST_P(Photons, AreTracedOnlyWhereTheyPay) {
  const auto picture = [this](Stage stage, Caustics caustics) {
    stage.settings.caustics = caustics;
    return stage.render(device, 4);
  };
  const auto same = [&](const Stage& stage, Caustics a, Caustics b) {
    return largest_difference(picture(stage, a), picture(stage, b)) < 1e-5F;
  };
  Stage stage = ball_on_a_wall(0.01F);
  EXPECT_TRUE(same(stage, Caustics::kAuto, Caustics::kOn));
  EXPECT_FALSE(same(stage, Caustics::kOff, Caustics::kOn));
  Stage overcast = ball_on_a_wall(0.01F);
  overcast.material({2}) = lamp(1);
  overcast.sky_map = ImageF({8, 4}, vec4(1));
  EXPECT_TRUE(same(overcast, Caustics::kAuto, Caustics::kOff));
  stage.material({1}) = matte(1);
  EXPECT_TRUE(same(stage, Caustics::kOff, Caustics::kOn));
}

TEST_P(Photons, WorkBesideGuidingInTheseTests) {
  for (const int side : {8, 16}) {
    Stage stage = ball_on_a_wall(0.01F);
    stage.size = ivec2(side);
    const float guided = stage.mean(device, 128).x;
    stage.settings.path_guiding = false;
    EXPECT_GT(std::abs(stage.mean(device, 128).x / guided - 1), 1e-5F);
  }
}

TEST_P(Photons, DoNotDependOnBatchesOrOnWhereARangeStarts) {
  Stage stage = ball_on_a_wall(0.01F);
  const ImageF whole = stage.render(device, 150);
  EXPECT_LT(largest_difference(whole, stage.render(device, 150, 0)), 1e-4F);
  ImageF merged(stage.size, vec4(0));
  // Passes have four samples there, and guiding has begun.
  for (const auto [first, count] : {std::pair(0, 21), {21, 114}, {135, 15}}) {
    stage.settings.first_sample = first;
    const ImageF part = stage.render(device, count);
    for (std::size_t i = 0; i < part.pixels.size(); ++i)
      merged.pixels[i] += part.pixels[i] * (static_cast<float>(count) / 150);
  }
  EXPECT_LT(largest_difference(whole, merged), 1e-4F);
}

TEST_P(Photons, GoOnFromASavedPicture) {
  Stage stage = ball_on_a_wall(0.01F);
  render::DeviceScene uploaded(device);
  uploaded.sync(stage.scene, {});
  const EnvironmentMap sky(vec3(0));
  std::vector<std::byte> saved;
  ImageF picture(stage.size);
  for (const int samples : {22, 40}) {
    PathTracer tracer(device);
    tracer.start(make_render_view(uploaded.view(), stage.camera, stage.size, sky.view(), stage.settings),
                 uploaded.accelerator());
    if (!saved.empty()) tracer.resume(saved);
    while (tracer.samples() < samples) tracer.advance(kInfinity, samples);
    saved = tracer.save();
    picture.pixels = download(device, tracer.film());
  }
  EXPECT_LT(largest_difference(stage.render(device, 40), picture), 1e-4F);
}

}  // namespace
}  // namespace lucida::kernels
