#include "kernels/post/resolve.h"

#include <algorithm>
#include <array>
#include <random>

#include "kernels/post/tone_map.h"
#include "kernels/post/white_balance.h"
#include "tests/support/devices.h"

namespace lucida::kernels {
namespace {

const DisplaySettings kLinear{.tone_map = ToneMap::kLinear};
constexpr std::array kCurves = {ToneMap::kNeutral, ToneMap::kAgx, ToneMap::kAces, ToneMap::kLinear};

std::vector<Rgba8> resolved(const Device& device, const ImageF& picture, const DisplaySettings& settings,
                            ivec2 size) {
  const Buffer<vec4> from(device, picture.pixels);
  const Buffer<Rgba8> to(device, pixel_count(size));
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

TEST_P(Resolve, AutoExposureIgnoresAClearBackgroundAndItsShadows) {
  ImageF picture({64, 64});
  std::fill_n(picture.pixels.begin(), 64 * 40, vec4(1e-4F, 1e-4F, 1e-4F, 0.6F));
  // A subject smaller than a metering zone.
  picture.at(1, 1) = picture.at(2, 1) = vec4(3, 3, 3, 1);
  const DisplaySettings settings{
      .auto_exposure = true, .tone_map = ToneMap::kLinear, .backdrop = Backdrop::kClear};
  EXPECT_EQ(resolved(device, picture, settings, picture.size)[65], (Rgba8{118, 118, 118, 255}));
  EXPECT_EQ(resolved(device, ImageF({4, 4}), settings, {4, 4})[0], (Rgba8{0, 0, 0, 0}));
}

TEST_P(Resolve, GivesStraightAlphaOrMixesWithABackdrop) {
  const auto over = [this](Backdrop backdrop, vec4 pixel) {
    return resolved(device, ImageF({32, 1}, pixel), {.tone_map = ToneMap::kLinear, .backdrop = backdrop},
                    {32, 1});
  };
  const vec4 grey = vec4(0.18F, 0.18F, 0.18F, 1) * 0.4F;
  EXPECT_EQ(over(Backdrop::kClear, grey)[0], (Rgba8{118, 118, 118, 102}));
  // 0.4 * 118 + 0.6 * 255
  EXPECT_EQ(over(Backdrop::kWhite, grey)[0], (Rgba8{200, 200, 200, 255}));
  EXPECT_EQ(over(Backdrop::kOpaque, {1, 1, 1, 0})[0], (Rgba8{255, 255, 255, 255}));
  const std::vector<Rgba8> board = over(Backdrop::kCheckerboard, vec4(0));
  EXPECT_NE(board[0], board[8]);
  EXPECT_EQ(board[0], board[16]);
  EXPECT_EQ(board[8].a, 255);
  // A noisy shadow's alpha can leave its range.
  EXPECT_EQ(over(Backdrop::kClear, {0, 0, 0, -0.2F})[0].a, 0);
  EXPECT_EQ(over(Backdrop::kClear, {0, 0, 0, 1.5F})[0].a, 255);
}

TEST_P(Resolve, EnlargingLeavesNoDarkFringeAtAClearEdge) {
  ImageF picture({2, 1});
  picture.at(1, 0) = vec4(1);
  EXPECT_EQ(
      resolved(device, picture, {.tone_map = ToneMap::kLinear, .backdrop = Backdrop::kClear}, {4, 1})[1],
      (Rgba8{255, 255, 255, 64}));
}

/// Linear Rec. 709, by the matrix of IEC 61966-2-1.
vec3 rgb_of(vec3 xyz) {
  return {dot(xyz, {3.2406F, -1.5372F, -0.4986F}), dot(xyz, {-0.9689F, 1.8758F, 0.0415F}),
          dot(xyz, {0.0557F, -0.2040F, 1.0570F})};
}

TEST_P(Resolve, WhiteBalanceMakesTungstenLightGrey) {
  const Rgba8 shown = resolved(device, 0.18F * rgb_of({1.0985F, 1, 0.35585F}),
                               {.tone_map = ToneMap::kLinear, .temperature = 2856});
  for (const int channel : {shown.r, shown.g, shown.b}) EXPECT_NEAR(channel, 118, 1);
}

TEST(WhiteBalance, GivesTheCieIlluminants) {
  for (const vec3 illuminant :
       {vec3(0.44757, 0.40745, 2856), vec3(0.34567, 0.35850, 5000), vec3(0.33242, 0.34743, 5500),
        vec3(0.31271, 0.32902, 6500), vec3(0.29902, 0.31485, 7500)}) {
    EXPECT_LT(distance(white_point(illuminant.z, 0), vec2(illuminant)), 5e-4F) << illuminant.z;
  }
}

TEST(WhiteBalance, IsTheBradfordAdaptation) {
  // The published matrix from D50 to D65, for XYZ and by columns.
  const glm::mat3 bradford(0.9555766F, -0.0282895F, 0.0122982F, -0.0230393F, 1.0099416F, -0.0204830F,
                           0.0631636F, 0.0210077F, 1.3299098F);
  for (const vec3 xyz : {vec3(0.4, 0.2, 0.05), vec3(0.3, 0.6, 0.1), vec3(0.2, 0.1, 0.8)}) {
    EXPECT_LT(distance(white_balance(5000, 0) * rgb_of(xyz), rgb_of(bradford * xyz)), 2e-3F);
  }
  EXPECT_EQ(white_balance(kNeutralTemperature, 0), glm::mat3(1));
}

TEST(WhiteBalance, TintIsDuvTowardsGreenAndEverySettingIsUsable) {
  const auto uv = [](vec2 xy) { return vec2(4, 6) * xy / (12 * xy.y - 2 * xy.x + 3); };
  for (int kelvins = 2000; kelvins <= 15000; kelvins += 250) {
    const auto temperature = static_cast<float>(kelvins);
    const vec2 step = uv(white_point(temperature, 30)) - uv(white_point(temperature, 0));
    EXPECT_NEAR(length(step), 0.01F, 1e-5F);
    EXPECT_GT(step.y, 0);
    EXPECT_LT(white_point(temperature + 50, 0).x, white_point(temperature, 0).x);
    for (const float tint : {-100.0F, 100.0F}) {
      const vec3 white = white_balance(temperature, tint) * vec3(1);
      EXPECT_TRUE(is_finite(white) && white.y > 0) << kelvins << " " << tint;
    }
  }
  const vec3 less_green = white_balance(kNeutralTemperature, 30) * vec3(1);
  EXPECT_LT(less_green.y, std::min(less_green.x, less_green.z));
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
}  // namespace lucida::kernels
