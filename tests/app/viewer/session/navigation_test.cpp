#include "app/viewer/session/navigation.h"

#include <random>

#include <gtest/gtest.h>

namespace lucida::viewer {
namespace {

void expect_at(vec3 point, vec3 expected) { EXPECT_LT(length(point - expected), 1e-4F); }

TEST(Navigation, DraggingRightTurnsTheModelRight) {
  kernels::Camera camera{.eye = {0, 0, 5}};
  orbit(camera, {0.5F, 0});
  expect_at(camera.eye, {-5, 0, 0});
  orbit(camera, {0, 0.25F});
  expect_at(camera.eye, vec3(-5, 5, 0) / std::sqrt(2.0F));
}

TEST(Navigation, ATiltedFileCameraOrbitsRoundTheVertical) {
  kernels::Camera camera{.eye = {0, 4, 3}, .up = {0, 0.6F, -0.8F}};
  orbit(camera, {0.5F, 0});
  expect_at(camera.eye, {-3, 4, 0});
}

TEST(Navigation, AModelWithZUpOrbitsRoundZ) {
  kernels::Camera camera{.eye = {0, -3, 4}, .up = {0, 0, 1}};
  orbit(camera, {0.5F, 0});
  expect_at(camera.eye, {-3, 0, 4});
}

TEST(Navigation, PanningKeepsTheTargetsPlaneUnderThePointer) {
  kernels::Camera camera{.eye = {0, 0, 5}, .fov = 90};
  pan(camera, {0.1F, 0.2F});
  expect_at(camera.target, {-1, 2, 0});
  expect_at(camera.eye, {-1, 2, 5});
}

TEST(Navigation, LookingAndFlyingFollowTheView) {
  kernels::Camera camera{.eye = {0, 0, 2}};
  look(camera, {1, 0});
  expect_at(camera.target, {2, 0, 2});
  fly(camera, {0.5F, 1, 2});
  expect_at(camera.eye, {4, 2, 3});
}

TEST(Navigation, NoSequenceOfMovesLosesTheViewDirection) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> amount(-1, 1);
  for (kernels::Camera camera :
       {kernels::Camera{}, kernels::Camera{.eye = {0, 5, 0}}, kernels::Camera{.eye = vec3(0)}}) {
    for (int step = 0; step < 2000; ++step) {
      const vec2 offset(amount(random), amount(random));
      (step % 2 == 0 ? orbit : look)(camera, offset);
      zoom(camera, 20 * amount(random) + 1);
      pan(camera, offset);
      ASSERT_TRUE(is_finite(camera.eye));
      ASSERT_GT(length(cross(normalize(camera.target - camera.eye), camera.up)), 1e-3F) << step;
    }
  }
}

}  // namespace
}  // namespace lucida::viewer
