#include "app/viewer/engine/thumbnailer.h"

#include <gtest/gtest.h>

#include "kernels/core/error.h"
#include "tests/app/render/ball_scene.h"
#include "tests/support/eventually.h"

namespace lucida::viewer {
namespace {

Image8 thumbnail_of(Thumbnailer& maker, const ThumbnailSource& source) {
  maker.start(source, {8, 8});
  EXPECT_TRUE(maker.busy());
  std::optional<Image8> picture;
  EXPECT_TRUE(test::eventually([&] { return (picture = maker.take()).has_value(); }));
  EXPECT_FALSE(maker.busy());
  return picture.value_or(Image8());
}

TEST(Thumbnailer, RendersEachShotAndOutlivesAFailure) {
  const auto ball = [](vec3 color) {
    return [color](ivec2 /*size*/) {
      return ThumbnailShot{test::ball_of({.base_color = color, .unlit = true}),
                           {.render = {.spp = 1}, .view = {.tone_map = kernels::ToneMap::kLinear}}};
    };
  };
  Thumbnailer maker([] {});
  EXPECT_EQ(thumbnail_of(maker, ball({1, 0, 0})).at(4, 4), (Rgba8{255, 0, 0, 255}));
  EXPECT_TRUE(thumbnail_of(maker, [](ivec2 /*size*/) -> Image8 { throw Error("gone"); }).pixels.empty());
  EXPECT_EQ(thumbnail_of(maker, ball({0, 1, 0})).at(4, 4), (Rgba8{0, 255, 0, 255}));
}

TEST(Thumbnailer, AReadyPictureKeepsItsShape) {
  Thumbnailer maker([] {});
  const Image8 small = thumbnail_of(maker, [](ivec2 /*size*/) { return Image8({64, 32}, {9, 8, 7, 255}); });
  for (int y = 0; y < 8; ++y)
    EXPECT_EQ(small.at(3, y), (y >= 2 && y < 6 ? Rgba8{9, 8, 7, 255} : Rgba8{})) << y;
}

}  // namespace
}  // namespace lucida::viewer
