// A shifted lens sees what an unshifted one does from the same place, in another part of the picture.
#include "tests/app/render/shoot.h"
#include "tests/support/devices.h"

namespace lucida::render {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(ShiftedLens);

TEST_P(ShiftedLens, PicksAndOutlinesWhatItShows) {
  SceneBuilder built;
  const Id<scene::Node> ball = built.add_sphere({2, -1, 0}, 0.3F, matte(0));
  // At 24 mm a millimetre is a pixel of 24, so the ball lies 9.6 to the right of the axis and 4.8 below it.
  const Settings settings{.camera = {.focal_length = 24, .shift_x = 14.1, .shift_y = -2.3},
                          .env = {.source = "1,1,1"}};
  constexpr ivec2 kAt{16 - 5, 12 + 2};
  Renderer renderer(device);
  renderer.sync(built.scene, {});
  renderer.configure(settings, {32, 24});
  const std::vector<vec4> pixels = pixels_after(device, renderer, 8);
  const std::vector<u32> ids = download(device, renderer.node_ids({32, 24}));
  EXPECT_EQ(pixels[kAt.y * 32 + kAt.x].w, 1);
  EXPECT_EQ(ids[kAt.y * 32 + kAt.x], ball.index);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] == kNone) continue;
    EXPECT_GT(pixels[i].w, 0) << i;
  }
  const vec3 front = vec3(2, -1, 0) + 0.3F * normalize(vec3(-2, 1, 5));
  EXPECT_LT(distance(renderer.pick(vec2(kAt) + 0.5F).value().position, front), 1e-3F);
}

TEST_P(ShiftedLens, GathersACausticFarFromItsAxis) {
  // A mirror at x = 1 adds the image of a lamp to a white wall. The camera sees half a unit round the origin,
  // which is two picture heights off its axis.
  SceneBuilder built;
  built.add_sheet(0, 9, matte(1));
  built.add(quad({1, 0.5F, 1}, {0, 0, 0.9F}, {0, 1.2F, 0}), metal(0));
  built.add_light({.position = {0, 1.5F, 2}});
  Settings settings{.camera = {.eye = {0, -1, 5}, .target = {0, -1, 0}, .focal_length = 240, .shift_y = 48}};
  const auto mean_with = [&](int bounces) {
    settings.render.max_bounces = bounces;
    return mean_red(fresh_pixels(device, built.scene, {}, settings, {16, 16}, 128));
  };
  const float from_image = 2 / std::pow(length(vec3(2, 1.5F, 2)), 3.0F) * kInvPi;
  EXPECT_NEAR((mean_with(2) - mean_with(1)) / from_image, 1, 0.02F);
}

}  // namespace
}  // namespace lucida::render
