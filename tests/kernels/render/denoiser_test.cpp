#include "tests/kernels/render/stage.h"

namespace lucida {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Denoising);

double relative_mse(const ImageF& image, const ImageF& reference) {
  double sum = 0;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const vec3 right = reference.pixels[i];
    const vec3 error = vec3(image.pixels[i]) - right;
    sum += average(error * error / (right * right + 0.01F));
  }
  return sum / static_cast<double>(image.pixels.size());
}

/// A checked wall and a ball under a lamp that only chance finds.
Stage noisy_room() {
  Stage stage{
      .camera = {.fov = 30}, .settings = {.max_bounces = 2, .light_sampling = false}, .size = {64, 64}};
  Image8 checks({2, 2}, {240, 80, 60, 255});
  checks.at(0, 0) = checks.at(1, 1) = {200, 200, 200, 255};
  Material wall = matte(1);
  wall.set_map(kBaseColorMap, stage.add_texture(checks, {.nearest = true, .transform = {8, 0, 0, 8, 0, 0}}));
  stage.add_sheet(-1, 4, wall);
  stage.add_sphere({}, 0.6F, matte(0.7F));
  stage.add_sphere({3, 4, 4}, 2.5F, lamp(8));
  return stage;
}

TEST_P(Denoising, CutsTheErrorTenfoldKeepsTheMeanAndFades) {
  Stage stage = noisy_room();
  const ImageF reference = stage.render(device, 2048);
  const float mean = stage.mean(device, 64).x;
  stage.settings.seed = 1;
  const double raw = relative_mse(stage.render(device, 4), reference);
  const ImageF late = stage.render(device, 512);
  stage.settings.guides = true;
  EXPECT_LT(relative_mse(stage.render(device, 4), reference), raw / 10);
  EXPECT_NEAR(stage.mean(device, 4).x / mean, 1, 0.05F);
  EXPECT_LT(relative_mse(stage.render(device, 512), reference), relative_mse(late, reference));
}

TEST_P(Denoising, LeavesTexturesLightsAndTheSkyAlone) {
  Stage stage = noisy_room();
  stage.scene.spheres = {{{1, 1, 0}, 0.3F, {}, stage.add(lamp(50))}};
  stage.scene.meshes[0] = quad({0, 0, -1}, {1, 0, 0}, {0, 1, 0});
  stage.sky = vec3(1);
  stage.settings.max_bounces = 0;
  for (const bool lit_wall : {false, true}) {
    stage.settings.guides = false;
    const ImageF raw = stage.render(device, 8);
    stage.settings.guides = true;
    EXPECT_LT(relative_mse(stage.render(device, 8), raw), 1e-3) << lit_wall;
    stage.scene.spheres.clear();
    stage.settings.max_bounces = 1;
  }
}

TEST_P(Denoising, TakesAnySize) {
  for (const ivec2 size : {ivec2(1, 1), ivec2(1, 9), ivec2(35, 2)}) {
    Stage stage{.settings = {.guides = true}, .sky = vec3(1), .size = size};
    stage.add_sheet(0, 1, matte(0.5F));
    EXPECT_NEAR(stage.mean(device, 1).x, 0.5F, 1e-5F);
  }
}

}  // namespace
}  // namespace lucida
