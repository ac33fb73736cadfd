#include "kernels/camera/lens.h"

#include <random>

#include <gtest/gtest.h>

namespace lucida::kernels {
namespace {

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

}  // namespace
}  // namespace lucida::kernels
