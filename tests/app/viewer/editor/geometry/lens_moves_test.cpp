#include "app/viewer/editor/geometry/lens_moves.h"

#include <gtest/gtest.h>

#include "kernels/camera/lens.h"
#include "tests/support/random.h"

namespace lucida::viewer::edit {
namespace {

TEST(LensMoves, ASquareOnViewIsFilledByTheBoxFromOutside) {
  test::Random random(1);
  for (int i = 0; i < 120; ++i) {
    const vec3 centre = 50.0F * random.cube();
    const vec3 half = exp(3.0F * random.cube());
    vec3 side(0);
    side[i % 3] = i % 2 == 0 ? 1 : -1;
    const kernels::Camera camera = render::camera_from(square_on(
        {.focal_length = 35, .f_stop = 2, .shift_y = 5}, side, {centre - half, centre + half}, 1.5));
    const kernels::Lens lens(camera, {300, 200}, {});
    const vec3 low = lens.locate(centre - half);
    const vec3 high = lens.locate(centre + half);
    EXPECT_NEAR(std::max(std::abs(high.x - low.x) / 300, std::abs(high.y - low.y) / 200), 0.88, 0.005) << i;
    EXPECT_LT(distance(vec2(low + high) / 2.0F, vec2(150, 100)), 0.5F) << i;
    EXPECT_GT(std::min(low.z, high.z), 0) << i;
    EXPECT_EQ(camera.aperture, 0);
  }
}

TEST(LensMoves, StraighteningKeepsTheMiddleAndMakesVerticalsParallel) {
  test::Random random(2);
  for (int i = 0; i < 50; ++i) {
    const render::Settings::Camera tilted{.eye = vec3(0, 0, 9) + 3.0F * random.cube(),
                                          .target = 2.0F * random.cube(),
                                          .focal_length = 24,
                                          .shift_x = std::fmod(i, 3),
                                          .shift_y = std::fmod(i, 5)};
    const vec3 middle = kernels::Lens(render::camera_from(tilted), {300, 200}, {}).point({150, 100}, 8);
    const kernels::Lens level(render::camera_from(with_straight_verticals(tilted).value()), {300, 200}, {});
    EXPECT_LT(distance(vec2(level.locate(middle)), vec2(150, 100)), 0.01F);
    EXPECT_NEAR(level.locate({3, -4, 1}).x, level.locate({3, 4, 1}).x, 0.01F);
  }
  EXPECT_FALSE(with_straight_verticals({.eye = {0, 9, 1}}));
}

}  // namespace
}  // namespace lucida::viewer::edit
