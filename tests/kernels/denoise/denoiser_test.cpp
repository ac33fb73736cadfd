#include <random>

#include "tests/kernels/denoise/shots.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Denoising);

TEST_P(Denoising, CutsTheErrorTenfoldKeepsTheMeanAndFades) {
  Stage stage = noisy_room();
  const ImageF reference = stage.render(device, 1024);
  const float mean = stage.mean(device, 64).x;
  stage.settings.seed = 1;
  const double raw = relative_mse(stage.render(device, 4), reference);
  const ImageF late = stage.render(device, 128);
  stage.settings.aovs = true;
  EXPECT_LT(relative_mse(stage.render(device, 4), reference), raw / 10);
  EXPECT_NEAR(stage.mean(device, 4).x / mean, 1, 0.05F);
  EXPECT_LT(relative_mse(stage.render(device, 128), reference), relative_mse(late, reference));
}

TEST_P(Denoising, LeavesTexturesLightsAndTheSkyAlone) {
  Stage stage = noisy_room();
  for (const u32 sphere : {1, 2}) stage.scene.nodes.erase({sphere});
  const Id<scene::Node> bulb = stage.add_sphere({1, 1, 0}, 0.3F, lamp(50));
  stage.mesh({0}) = quad({0, 0, -1}, {1, 0, 0}, {0, 1, 0});
  stage.sky = vec3(1);
  stage.settings.max_bounces = 0;
  for (const bool lit_wall : {false, true}) {
    stage.settings.aovs = false;
    const ImageF raw = stage.render(device, 8);
    stage.settings.aovs = true;
    EXPECT_LT(relative_mse(stage.render(device, 8), raw), 1e-3) << lit_wall;
    stage.scene.nodes.erase(bulb);
    stage.settings.max_bounces = 1;
  }
}

TEST_P(Denoising, ChangesLessAndLessAsSamplesCome) {
  Stage stage = noisy_room();
  stage.size = {32, 32};
  double change = kInfinity;
  for (const int samples : {4, 64, 1024}) {
    const Shot shot = shoot(device, stage, samples);
    EXPECT_LT(10 * relative_mse(shot.denoised(device), shot.image), change) << samples;
    change = relative_mse(shot.denoised(device), shot.image);
  }
}

TEST_P(Denoising, GoesByEachPixelsOwnSampleCount) {
  ImageF checks({128, 16});
  for (int i = 0; i < 128 * 16; ++i) checks.pixels[i] = vec4(vec3((i + i / 128) % 2 == 0 ? 0.9F : 1.1F), 1);
  Shot shot = wall(checks, 8, 1);
  for (int i = 0; i < 128 * 16; ++i) {
    if (i % 128 >= 64) shot.aovs[i].samples = 1e5F;
  }
  const ImageF result = shot.denoised(device);
  EXPECT_NEAR(result.at(8, 8).x, 1, 0.02F);
  EXPECT_NEAR(result.at(120, 8).x, 0.9F, 0.005F);
}

TEST_P(Denoising, SpreadsNoFireflyAndKeepsAGlintWhereItIs) {
  for (const float samples : {1.0F, 4.0F, 64.0F}) {
    ImageF means({80, 64}, {0.1F, 0.1F, 0.1F, 1});
    // Two in one tile, and one at the picture's corner.
    const std::array<ivec2, 3> flies{{{20, 20}, {25, 22}, {79, 63}}};
    for (const ivec2 fly : flies) means.at(fly.x, fly.y) += vec4(vec3(1e4F / samples), 0);
    Shot shot = wall(means, samples, 0.01F);
    for (const ivec2 fly : flies) shot.aovs[fly.y * 80 + fly.x].moment = 1e8F / samples;
    for (const vec4 pixel : shot.denoised(device).pixels) ASSERT_NEAR(pixel.x, 0.1F, 0.03F) << samples;
  }

  // The focus of a caustic: too many to be dropped.
  ImageF focus({96, 96}, {0.1F, 0.1F, 0.1F, 1});
  for (int i = 0; i < 12; ++i) focus.at(45 + i % 4 * 2, 45 + i / 4 * 2) = {300, 300, 300, 1};
  Shot caustic = wall(focus, 32, 0.01F);
  for (std::size_t i = 0; i < focus.pixels.size(); ++i)
    caustic.aovs[i].moment *= focus.pixels[i].x > 1 ? 32 : 1;
  const ImageF blob = caustic.denoised(device);
  float kept = 0;
  for (const vec4 pixel : blob.pixels) kept += (pixel.x - 0.1F) / (12 * 300);
  EXPECT_GT(kept, 0.5F);
  for (int i = 0; i < 96 * 96; ++i) {
    if (length(vec2(i % 96, i / 96) - 48.0F) < 10) continue;
    ASSERT_NEAR(blob.pixels[i].x, 0.1F, 0.03F) << i % 96 << " " << i / 96;
  }

  // Half of its samples found it.
  ImageF means({64, 64}, {0.1F, 0.1F, 0.1F, 1});
  means.at(30, 30) = {50, 50, 50, 1};
  Shot shot = wall(means, 32, 0.01F);
  shot.aovs[30 * 64 + 30].moment = 5000;
  const ImageF result = shot.denoised(device);
  EXPECT_NEAR(result.at(30, 30).x, 50, 0.5F);
  EXPECT_NEAR(result.at(31, 30).x, 0.1F, 0.03F);
}

TEST_P(Denoising, LeavesNoSpeckleInGlass) {
  // A pane between a bright sky that it reflects and a dim one that it shows.
  Stage stage{.camera = {.fov = 10}, .sky_map = ImageF({64, 32}, vec4(5)), .size = {48, 48}};
  for (int i = 0; i < 64 * 32; ++i) {
    if (std::abs(i % 64 - 32) < 16) stage.sky_map.pixels[i] = vec4(0.2F);
  }
  Material pane = glass(0);
  pane.solid = false;
  stage.add_sheet(0, 4, pane);
  const ImageF reference(stage.size, vec4(stage.mean(device, 64), 1));
  const Shot shot = shoot(device, stage, 4);
  EXPECT_GT(relative_mse(shot.image, reference), 0.1);
  EXPECT_LT(relative_mse(shot.denoised(device), reference), relative_mse(shot.image, reference) / 30);
}

TEST_P(Denoising, KeepsCoverageAndSmoothsShadowsInAlpha) {
  Stage stage = ball_on_clear_ground();
  const ImageF reference = stage.render(device, 256);
  stage.settings.seed = 1;
  const Shot shot = shoot(device, stage, 4);
  const ImageF result = shot.denoised(device);
  EXPECT_LT(alpha_mse(result, reference), alpha_mse(shot.image, reference) / 3);
  EXPECT_EQ(result.at(32, 32).w, 1);
  EXPECT_EQ(result.at(0, 0), vec4(0));
  EXPECT_EQ(vec3(result.at(32, 60)), vec3(0));

  stage.settings.ground = {};
  const Shot floating = shoot(device, stage, 4);
  EXPECT_EQ(alpha_mse(floating.denoised(device), floating.image), 0);
}

TEST_P(Denoising, KeepsAnyFiniteFilmFiniteAndAgreesWithTheCpu) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> unit;
  for (const float stops : {2.0F, 60.0F}) {
    ImageF means({83, 41});
    for (vec4& mean : means.pixels) mean = vec4(vec3(std::exp2(stops * (2 * unit(random) - 1))), 1);
    const Shot shot = wall(means, 1, 0);
    const ImageF result = shot.denoised(device);
    for (const vec4 pixel : result.pixels) ASSERT_TRUE(is_finite(vec3(pixel)) && pixel.x >= 0) << stops;
    if (stops < 10) {
      EXPECT_LT(relative_mse(result, shot.denoised(Device())), 1e-8);
    }
  }
}

TEST_P(Denoising, TakesAnySize) {
  for (const ivec2 size : {ivec2(1, 1), ivec2(1, 9), ivec2(35, 2), ivec2(65, 3)}) {
    Stage stage{.settings = {.aovs = true}, .sky = vec3(1), .size = size};
    stage.add_sheet(0, 1, matte(0.5F));
    EXPECT_NEAR(stage.mean(device, 1).x, 0.5F, 1e-5F);
  }
}

}  // namespace
}  // namespace lucida::kernels
