#include "kernels/post/pass_views.h"

#include "kernels/core/color.h"
#include "tests/kernels/denoise/shots.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Passes);

TEST_P(Passes, ShowAlbedoNormalAndDepth) {
  Stage stage{.camera = {.fov = 30}, .sky = vec3(1), .size = {33, 33}};
  stage.add_sphere({}, 1, {.base_color = {0.8F, 0.4F, 0.1F}});
  const Shot shot = shoot(device, stage, 16);
  PassViews views;
  const ImageF albedo =
      shot.through(device, [&](const FilmView& film) { return views.albedo(device, film); });
  const ImageF normal =
      shot.through(device, [&](const FilmView& film) { return views.normal(device, film); });
  const ImageF depth = shot.through(device, [&](const FilmView& film) { return views.depth(device, film); });
  EXPECT_LT(distance(vec3(albedo.at(16, 16)), {0.8F, 0.4F, 0.1F}), 1e-4F);
  EXPECT_NEAR(linear_to_srgb(normal.at(16, 16).x), 0.5F, 0.01F);
  EXPECT_NEAR(linear_to_srgb(normal.at(16, 16).z), 1, 0.01F);
  EXPECT_GT(linear_to_srgb(normal.at(26, 16).x), 0.8F);
  EXPECT_GT(linear_to_srgb(normal.at(16, 6).y), 0.8F);
  EXPECT_GT(luminance(depth.at(16, 16)), 0.85F);
  EXPECT_LT(luminance(depth.at(27, 16)), 0.2F);
  for (int x = 19; x < 28; ++x) EXPECT_LT(luminance(depth.at(x, 16)), luminance(depth.at(x - 1, 16)));
  for (const ImageF* pass : {&albedo, &normal, &depth}) EXPECT_EQ(pass->at(0, 0), vec4(0, 0, 0, 1));
}

TEST_P(Passes, DepthIsFiniteWithOneDistanceOrNone) {
  PassViews views;
  for (const Shot& shot : {wall(ImageF({3, 2}, vec4(1)), 1, 0), Shot{ImageF({1, 1}), {Aovs{}}}}) {
    const ImageF depth =
        shot.through(device, [&](const FilmView& film) { return views.depth(device, film); });
    EXPECT_TRUE(is_finite(vec3(depth.at(0, 0))));
  }
}

TEST_P(Passes, MoreSamplesAndMoreTestsAreAlwaysLighter) {
  Shot shot = wall(ImageF({101, 1}, vec4(1)), 1, 0);
  std::vector<vec2> tests;
  for (int i = 0; i <= 100; ++i) {
    shot.aovs[i].samples = static_cast<float>(i);
    tests.emplace_back(i / 2, i - i / 2);
  }
  PassViews views;
  const ImageF samples =
      shot.through(device, [&](const FilmView& film) { return views.samples(device, film, 100); });
  const Buffer<vec2> uploaded(device, tests);
  const std::vector<vec4> cost = download(device, views.cost(device, uploaded.view()));
  for (int i = 1; i <= 100; ++i) {
    EXPECT_GT(luminance(samples.pixels[i]), luminance(samples.pixels[i - 1]));
    EXPECT_GT(luminance(cost[i]), luminance(cost[i - 1]));
  }
}

}  // namespace
}  // namespace lucida::kernels
