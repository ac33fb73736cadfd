#include "kernels/render/resolve.h"

#include <array>
#include <random>

#include "kernels/render/tone_map.h"
#include "tests/support/devices.h"

namespace lucida {
namespace {

constexpr DisplaySettings kLinear{.tone_map = ToneMap::kLinear};
constexpr std::array kCurves = {ToneMap::kNeutral, ToneMap::kAgx, ToneMap::kAces, ToneMap::kLinear};

std::vector<Rgba8> resolved(const Device& device, const ImageF& picture, const DisplaySettings& settings,
                            ivec2 size) {
  const Buffer<vec4> from(device, picture.pixels);
  const Buffer<Rgba8> to(device, static_cast<std::size_t>(size.x) * size.y);
  Resolver resolver;
  resolver.resolve(device, from.view(), picture.size, settings, to.view(), size);
  return to.download();
}

Rgba8 resolved(const Device& device, vec3 color, const DisplaySettings& settings) {
  return resolved(device, ImageF({1, 1}, vec4(color, 1)), settings, {1, 1})[0];
}

LUCIDA_DEVICE_SUITE(Resolve);

TEST_P(Resolve, EncodesAsTheSrgbStandardSays) {
  EXPECT_EQ(resolved(device, {0.18F, 0.5F, 0.002F}, kLinear), (Rgba8{118, 188, 7, 255}));
  EXPECT_EQ(resolved(device, {0, 1, 7}, kLinear), (Rgba8{0, 255, 255, 255}));
}

TEST_P(Resolve, ExposureIsInStops) {
  EXPECT_EQ(resolved(device, vec3(0.045F), {.exposure = 2, .tone_map = ToneMap::kLinear}).g, 118);
}

TEST_P(Resolve, EveryCurveRisesFromBlackToWhiteAndKeepsGreysGrey) {
  ImageF ramp({200, 1});
  for (int x = 0; x < 200; ++x) ramp.at(x, 0) = vec4(std::exp2(static_cast<float>(x) / 6 - 18));
  for (const ToneMap curve : kCurves) {
    const std::vector<Rgba8> shown = resolved(device, ramp, {.tone_map = curve}, ramp.size);
    EXPECT_EQ(shown.front().g, 0);
    EXPECT_GE(shown.back().g, 254);
    for (int x = 1; x < 200; ++x) {
      EXPECT_GE(shown[x].g, shown[x - 1].g);
      EXPECT_NEAR(shown[x].r, shown[x].b, 1);
    }
  }
}

TEST_P(Resolve, ValuesThatAreNoColourStayInRange) {
  for (const ToneMap curve : kCurves) {
    EXPECT_EQ(resolved(device, {std::nanf(""), -1, -kInfinity}, {.tone_map = curve}), (Rgba8{0, 0, 0, 255}));
    EXPECT_GE(resolved(device, vec3(kInfinity), {.exposure = 16, .tone_map = curve}).g, 254);
  }
}

TEST_P(Resolve, EnlargesBilinearly) {
  ImageF picture({2, 1});
  picture.at(1, 0) = vec4(1);
  std::vector<int> greens;
  for (const Rgba8 pixel : resolved(device, picture, kLinear, {4, 2})) greens.push_back(pixel.g);
  // 0, 1/4, 3/4 and 1 in sRGB.
  EXPECT_EQ(greens, (std::vector<int>{0, 137, 225, 255, 0, 137, 225, 255}));
}

TEST_P(Resolve, AutoExposureBringsTheSubjectToMiddleGreyWhateverTheBackground) {
  for (const float level : {1e-4F, 0.3F, 5000.0F}) {
    ImageF picture({64, 64});
    std::fill(picture.pixels.begin(), picture.pixels.begin() + 64 * 16, vec4(level));
    const auto shown =
        resolved(device, picture, {.auto_exposure = true, .tone_map = ToneMap::kLinear}, picture.size);
    EXPECT_EQ(shown.front().g, 118) << level;
    EXPECT_EQ(shown.back().g, 0);
  }
}

TEST(ToneMap, NeutralReturnsTheBaseColourOfADielectricUnderWhiteLight) {
  // The Khronos specification's guarantee: between 0.08 and 0.8, the output is the input less 0.04.
  std::mt19937 random(1);
  std::uniform_real_distribution<float> channel(0.08F, 0.8F);
  for (int i = 0; i < 1000; ++i) {
    const vec3 color(channel(random), channel(random), channel(random));
    EXPECT_LT(length(tone_map_neutral(color) - (color - 0.04F)), 1e-6F);
  }
}

}  // namespace
}  // namespace lucida
