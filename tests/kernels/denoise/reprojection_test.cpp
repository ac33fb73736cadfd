#include <random>

#include "kernels/camera/lens.h"
#include "tests/kernels/denoise/shots.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Reprojection);

ImageF visit(const Device& device, const Stage& stage, int samples, DenoiserHistory& history) {
  history.move_to(stage.camera);
  return shoot(device, stage, samples).denoised(device, &history);
}

TEST(LensProjection, FindsThePixelThatARayCameFrom) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> any(-3, 3);
  for (int i = 0; i < 200; ++i) {
    const Camera camera{
        .eye = {any(random), any(random), 9}, .target = vec3(any(random)), .orthographic = i % 2 == 0};
    const Lens lens(camera, {40, 24}, vec3(any(random)));
    const u32 pixel = random() % (40 * 24);
    const Ray ray = lens.ray(pixel, Sampler({}, pixel, i));
    const vec3 point = ray.origin + 7.0F * ray.direction;
    const vec3 seen = lens.locate(point);
    EXPECT_LT(max_component(abs(vec3(vec2(seen) - 0.5F - vec2(pixel_position(pixel, {40, 24})), 0))), 0.501F);
    EXPECT_NEAR(seen.z, 7, 1e-4F);
    EXPECT_LT(distance(lens.point(seen, seen.z), point), 1e-4F);
    EXPECT_LT(lens.locate(ray.origin - ray.direction).z, 0);
  }
}

TEST_P(Reprojection, CarriesACleanViewIntoAMovedOneOfAnySize) {
  for (const bool orthographic : {false, true}) {
    Stage stage = noisy_room();
    stage.camera.orthographic = orthographic;
    stage.size = {48, 48};
    const Camera before = stage.camera;
    const Shot clean = shoot(device, stage, 256);
    stage.camera.eye.x = 0.6F;
    for (const ivec2 size : {ivec2(48, 48), ivec2(31, 29), ivec2(64, 60)}) {
      stage.size = size;
      const Shot noisy = shoot(device, stage, 4);
      const ImageF reference = stage.render(device, 256);
      DenoiserHistory history;
      history.move_to(before);
      clean.denoised(device, &history);
      history.move_to(stage.camera);
      EXPECT_LT(relative_mse(noisy.denoised(device, &history), reference),
                0.8 * relative_mse(noisy.denoised(device), reference))
          << size.x << " " << orthographic;
    }
  }
}

TEST_P(Reprojection, GathersSamplesWhileTheCameraMoves) {
  Stage stage = noisy_room();
  stage.material({0}) = matte(0.7F);
  DenoiserHistory history;
  ImageF last;
  for (u32 frame = 0; frame < 10; ++frame) {
    stage.camera.eye.x = 0.05F * static_cast<float>(frame);
    stage.settings.seed = 2 + frame;
    last = visit(device, stage, 1, history);
  }
  const ImageF alone = shoot(device, stage, 1).denoised(device);
  stage.settings.seed = 1;
  const ImageF reference = stage.render(device, 512);
  EXPECT_LT(relative_mse(last, reference), 0.6 * relative_mse(alone, reference));
}

TEST_P(Reprojection, TakesNothingFromASurfaceThatHidThisOne) {
  Stage stage = noisy_room();
  stage.add_sheet(4, 0.5F, matte(0.9F));
  DenoiserHistory history;
  visit(device, stage, 16, history);
  stage.camera.eye.z = 3.5F;
  EXPECT_EQ(visit(device, stage, 1, history).pixels, shoot(device, stage, 1).denoised(device).pixels);
}

TEST_P(Reprojection, LeavesAHighlightBehind) {
  DenoiserHistory history;
  history.move_to({.fov = 1});
  wall(ImageF({16, 16}, {9, 9, 9, 1}), 16, 0.1F).denoised(device, &history);
  history.move_to({.fov = 1});
  EXPECT_NEAR(wall(ImageF({16, 16}, vec4(1)), 4, 0.1F).denoised(device, &history).at(8, 8).x, 1, 1e-5F);
}

TEST_P(Reprojection, EndsWithEnoughSamplesOrWhenCleared) {
  Stage stage = noisy_room();
  stage.size = {24, 24};
  DenoiserHistory history;
  const auto recalls = [&](int samples) {
    ++stage.settings.seed;
    return visit(device, stage, samples, history).pixels !=
           shoot(device, stage, samples).denoised(device).pixels;
  };
  EXPECT_FALSE(recalls(4));
  EXPECT_TRUE(recalls(4));
  // A view that was never shown does not lose the one before it.
  history.move_to({});
  EXPECT_TRUE(recalls(4));
  EXPECT_FALSE(recalls(DenoiserHistory::kSamples));
  history.clear();
  EXPECT_FALSE(recalls(4));
}

}  // namespace
}  // namespace lucida::kernels
