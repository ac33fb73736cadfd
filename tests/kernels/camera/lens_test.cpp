#include "kernels/camera/lens.h"

#include <random>

#include <glm/trigonometric.hpp>
#include <gtest/gtest.h>

namespace lucida::kernels {
namespace {

TEST(LensProjection, FindsThePixelThatARayCameFrom) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> any(-3, 3);
  for (int i = 0; i < 200; ++i) {
    const Camera camera{.eye = {any(random), any(random), 9},
                        .target = vec3(any(random)),
                        .orthographic = i % 2 == 0,
                        .shift = vec2(any(random), any(random)) / 6.0F};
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

TEST(LensShift, ShowsAPartOfALargerPictureFromTheSamePlace) {
  // Both have pixels 1/12 wide at unit distance. The shift is 6 pixels to the right and 3 up.
  for (const bool orthographic : {false, true}) {
    const Lens wide({.fov = 90, .orthographic = orthographic}, {48, 24}, {});
    const Lens part(
        {.fov = glm::degrees(2 * std::atan(0.5F)), .orthographic = orthographic, .shift = {0.5F, 0.25F}},
        {16, 12}, {});
    const vec2 corner(24 + 6 - 8, 12 - 3 - 6);
    for (const vec2 pixel : {vec2(0), vec2(8, 6), vec2(16, 3)})
      EXPECT_LT(distance(part.point(pixel, 4), wide.point(corner + pixel, 4)), 1e-5F);
    // Photons are aimed at what the picture shows, and tried on a thumbnail of it.
    EXPECT_NEAR(part.eccentricity(part.point({8, 6}, 4)), 0, 1e-5F);
    EXPECT_NEAR(part.eccentricity(part.point({16, 6}, 4)), 1, 1e-5F);
    EXPECT_LT(distance(part.thinned(4).point({1, 3}, 4), part.point({4, 12}, 4)), 1e-5F);
    EXPECT_LT(distance(part.jittered({.side = 2}).thinned(2).point({1, 3}, 4), part.point({4, 12}, 4)),
              1e-5F);
  }
}

}  // namespace
}  // namespace lucida::kernels
