#include <numbers>
#include <set>

#include <gtest/gtest.h>

#include "kernels/integrator/integrator.h"
#include "kernels/light/environment_map.h"
#include "tests/kernels/integrator/chi_square.h"

namespace lucida::kernels {
namespace {

using test::chi_square_excess;
using test::kChiSquareLimit;
using test::Random;

float cosine_pdf(vec3 w) { return std::max(w.z, 0.0F) * kInvPi; }

/// For a map onto the unit square that should be uniform.
double square_excess(const std::function<vec2(Random&, u32)>& sample) {
  std::vector<double> observed(400);
  Random random(1);
  for (u32 i = 0; i < 40000; ++i) {
    const ivec2 cell = glm::min(ivec2(sample(random, i) * 20.0F), 19);
    ++observed.at(cell.y * 20 + cell.x);
  }
  return chi_square_excess(observed, std::vector<double>(400, 100));
}

TEST(ChiSquare, CosineHemisphere) {
  EXPECT_LT(chi_square_excess([](Random& r) { return sample_cosine_hemisphere(r.square()); }, cosine_pdf),
            kChiSquareLimit);
}

TEST(ChiSquare, RejectsASlightlyWrongSampler) {
  const auto skewed = [](Random& r) {
    return sample_cosine_hemisphere({std::pow(r.unit(), 1.1F), r.unit()});
  };
  EXPECT_GT(chi_square_excess(skewed, cosine_pdf), kChiSquareLimit);
  EXPECT_GT(square_excess([](Random& r, u32) { return pow(r.square(), vec2(1.1F)); }), kChiSquareLimit);
}

TEST(ChiSquare, SphericalCap) {
  const float height = 1 - std::cos(kPi / 4);
  EXPECT_LT(chi_square_excess([=](Random& r) { return sample_cap(r.square(), height); },
                              [=](vec3 w) { return 1 - w.z < height ? kInvPi / (2 * height) : 0; }),
            kChiSquareLimit);
}

TEST(ChiSquare, DiskAndTriangle) {
  EXPECT_LT(square_excess([](Random& r, u32) {
              const vec2 p = sample_disk(r.square());
              return vec2(dot(p, p), (std::atan2(p.y, p.x) * kInvPi + 1) / 2);
            }),
            kChiSquareLimit);
  EXPECT_LT(square_excess([](Random& r, u32) {
              const vec2 p = sample_triangle(r.square());
              return vec2(sqr(p.x + p.y), p.x / (p.x + p.y));
            }),
            kChiSquareLimit);
}

TEST(ChiSquare, BothSamplersAreUniformAcrossPixelsAndDimensions) {
  for (const SamplerKind kind : {SamplerKind::kSobol, SamplerKind::kPhilox}) {
    const SamplerSettings settings{kind};
    EXPECT_LT(square_excess([&](Random&, u32 i) { return Sampler(settings, i, 3)(Draw::kPixel); }),
              kChiSquareLimit);
    EXPECT_LT(square_excess([&](Random&, u32 i) {
                const Sampler sampler(settings, i / 16, i % 16);
                return vec2(sampler(Draw::kDirection, 1).x, sampler(Draw::kDirection, 2).x);
              }),
              kChiSquareLimit);
  }
}

TEST(ChiSquare, PhaseFunction) {
  for (const float g : {-0.6F, 0.0F, 0.8F}) {
    const Phase phase{normalize(vec3(1, 2, 3)), g};
    EXPECT_LT(chi_square_excess([&](Random& r) { return phase.sample(r.square()).direction; },
                                [&](vec3 w) { return phase.evaluate(w).pdf; }),
              kChiSquareLimit)
        << g;
  }
}

TEST(ChiSquare, FreeFlightIsExponential) {
  const Medium medium{.scattering = vec3(2)};
  EXPECT_LT(square_excess([&](Random& r, u32) {
              return vec2(std::exp(-2 * sample_flight(medium, kInfinity, vec3(1), r.square()).distance),
                          r.unit());
            }),
            kChiSquareLimit);
}

TEST(ChiSquare, RotatedEnvironmentMap) {
  Random random(2);
  ImageF image({16, 8});
  for (vec4& pixel : image.pixels) pixel = vec4(std::pow(random.unit(), 4.0F));
  image.at(3, 2) = vec4(10);
  const EnvironmentMap map(Device(), image);
  const EnvironmentView view = map.view(1, 40);
  EXPECT_LT(chi_square_excess([&](Random& r) { return view.sample(r.square(), r.unit()).direction; },
                              [&](vec3 w) { return view.lookup(w).pdf; }),
            kChiSquareLimit);
  for (int i = 0; i < 10000; ++i) {
    const auto [direction, seen] = view.sample(random.square(), random.unit());
    const EnvironmentTexel expected = view.lookup(direction);
    ASSERT_NEAR(length(direction), 1, 1e-6F);
    ASSERT_NEAR(seen.radiance.x, expected.radiance.x, 1e-4F);
    ASSERT_NEAR(seen.pdf, expected.pdf, 1e-3F * expected.pdf + 1e-5F);
  }
}

TEST(Sobol, EveryElementaryIntervalHoldsOnePoint) {
  for (const u32 seed : {0U, 1U, 0xdeadbeefU}) {
    for (int x_bits = 0; x_bits <= 8; ++x_bits) {
      std::set<std::pair<int, int>> cells;
      for (u32 i = 256; i < 512; ++i) {
        const ivec2 cell = sobol2(i, seed) * vec2(1 << x_bits, 256 >> x_bits);
        cells.emplace(cell.x, cell.y);
      }
      EXPECT_EQ(cells.size(), 256U);
    }
  }
}

TEST(Turns, MatchTheCLibraryAllAroundTheCircle) {
  constexpr int kSteps = 1 << 14;
  for (int i = -kSteps / 2; i <= kSteps / 2; ++i) {
    const float turns = static_cast<float>(i) / kSteps;
    const double angle = 2 * std::numbers::pi * turns;
    const vec2 point = cos_sin_turns(turns);
    ASSERT_NEAR(point.x, std::cos(angle), 3e-7) << turns;
    ASSERT_NEAR(point.y, std::sin(angle), 3e-7) << turns;
    for (const float radius : {1e-20F, 1.0F, 1e20F})
      ASSERT_NEAR(atan2_turns(radius * point.y, radius * point.x), turns, 1e-7) << turns;
  }
  EXPECT_EQ(atan2_turns(0, 0), 0);
}

TEST(PackedDirections, ComeBackWithinAHundredthOfADegree) {
  Random random(4);
  for (int i = 0; i < 10000; ++i) {
    const vec3 v = random.direction();
    ASSERT_LT(length(unpack_direction(pack_direction(v)) - v), 0.01F * kPi / 180);
  }
}

TEST(PixelOrder, VisitsEveryPixelOnce) {
  for (const ivec2 size : {ivec2(1, 1), ivec2(7, 3), ivec2(9, 10), ivec2(16, 8)}) {
    Image<int> visits(size);
    for (u32 i = 0; i < visits.pixels.size(); ++i)
      ++visits.pixels.at(pixel_position(i, size).y * size.x + pixel_position(i, size).x);
    EXPECT_EQ(visits.pixels, std::vector<int>(visits.pixels.size(), 1));
  }
}

}  // namespace
}  // namespace lucida::kernels
