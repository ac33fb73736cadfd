#include "kernels/denoise/open_image_denoise.h"

#include <chrono>
#include <thread>

#include <gmock/gmock.h>

#include "tests/kernels/denoise/shots.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Oidn);

ImageF polished(const Device& device, const Shot& shot, Progress* progress = nullptr) {
  OpenImageDenoise denoiser(device);
  return shot.through(device, [&](const FilmView& film) { return denoiser.run(film, progress); });
}

TEST_P(Oidn, CutsTheErrorTenfoldAndReportsItsProgress) {
  Stage stage = noisy_room();
  const ImageF reference = stage.render(device, 512);
  stage.settings.seed = 1;
  const Shot shot = shoot(device, stage, 4);
  Progress progress;
  EXPECT_LT(relative_mse(polished(device, shot, &progress), reference),
            relative_mse(shot.image, reference) / 10);
  EXPECT_EQ(progress.share(), 1);
}

TEST_P(Oidn, KeepsCoverageAndAClearBackgroundAndSmoothsShadows) {
  Stage stage = ball_on_clear_ground();
  const ImageF reference = stage.render(device, 128);
  stage.settings.seed = 1;
  const Shot shadowed = shoot(device, stage, 4);
  EXPECT_LT(alpha_mse(polished(device, shadowed), reference), alpha_mse(shadowed.image, reference) / 3);

  stage.settings.ground = {};
  const Shot shot = shoot(device, stage, 4);
  const ImageF result = polished(device, shot);
  EXPECT_EQ(alpha_mse(result, shot.image), 0);
  EXPECT_EQ(result.at(0, 0), vec4(0));
  EXPECT_NEAR(result.at(32, 32).x, 0.2F, 0.01F);
}

TEST_P(Oidn, TakesAnySize) {
  for (const ivec2 size : {ivec2(1, 1), ivec2(3, 70)}) {
    // The network darkens a picture that is nearly all border.
    for (const vec4 pixel : polished(device, wall(ImageF(size, vec4(1)), 4, 0)).pixels) {
      ASSERT_TRUE(pixel.y > 0.1F && pixel.y < 1.5F) << pixel.y;
    }
  }
}

TEST(OidnOnTheCpu, StopsWhenCancelled) {
  const Shot shot = wall(ImageF({1280, 720}, vec4(1)), 4, 0);
  Progress progress;
  const std::jthread user([&progress](const std::stop_token& over) {
    while (progress.share() == 0 && !over.stop_requested())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    progress.cancel();
  });
  EXPECT_THROW(polished(Device(), shot, &progress), Cancelled);
  EXPECT_GT(progress.share(), 0);
  EXPECT_LT(progress.share(), 1);
}

TEST(MissingOidn, SaysWhatToDo) {
  EXPECT_THAT([] { return OidnLibrary("libNotInstalled.so"); },
              testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr("libNotInstalled.so"),
                                                           testing::HasSubstr("fast denoiser"))));
}

}  // namespace
}  // namespace lucida::kernels
