// Learning where light comes from lowers the noise, and changes nothing else.
#include "kernels/guiding/cache_builder.h"
#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Guiding);

/// The floor of a black room, under a skylight of 0.4 x 0.4 at height 1.
Stage under_a_skylight() {
  Stage stage{.camera = {.eye = {0, 0.5F, 0.5F}, .fov = 1}, .sky = vec3(10), .size = {64, 64}};
  stage.add(quad({0, 0, 0}, {1e3F, 0, 0}, {0, 0, -1e3F}), matte(0.5F));
  for (const vec3 out : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1)})
    stage.add(quad(vec3(0, 1, 0) + out * 500.2F, out * 500.0F, vec3(out.z, 0, out.x) * 1e3F), matte(0));
  return stage;
}

TEST_P(Guiding, FindsAWindowWithoutBias) {
  // Four times the view factor from a point to a parallel square with a corner above it.
  const float x = 0.2F / std::sqrt(1.04F);
  const float expected = 10 * 0.5F * 4 * x * std::atan(x) / kPi;
  const auto error = [&](bool guiding) {
    Stage stage = under_a_skylight();
    stage.settings = {.first_sample = 64, .sampler = SamplerKind::kPhilox, .path_guiding = guiding};
    glm::dvec2 sums(0);
    for (const vec4 pixel : stage.render(device, 128).pixels)
      sums += vec2(pixel.y / expected, sqr(pixel.y / expected - 1)) / 4096.0F;
    EXPECT_NEAR(sums.x, 1, 4 * std::sqrt(sums.y / 4096));
    return sums.y;
  };
  EXPECT_LT(error(true), error(false) / 5);
}

TEST_P(Guiding, ItsRouletteKeepsAGlowingRoomAtItsClosedForm) {
  Stage stage{.camera = {.eye = {0.1F, 0.2F, 0.3F}, .fov = 90}, .size = {64, 64}};
  stage.add(globe(6), {.base_color = {0.2F, 0.5F, 0.7F}, .emission = vec3(1)});
  stage.settings = {.first_sample = 16, .max_bounces = 64};
  const vec3 ratio = stage.mean(device, 32) * vec3(0.8F, 0.5F, 0.3F);
  EXPECT_LT(max_component(abs(ratio - 1.0F)), 0.006F);
}

TEST(GuidingCache, ACellSamplesWithTheDensityThatItGives) {
  constexpr u32 kCount = 20000;
  std::vector<PathVertex> vertices(kCount * PathRecords::kVertices);
  std::vector<float> totals(kCount);
  for (u32 i = 0; i < kCount; ++i) {
    const vec3 direction = sample_cap(lattice_point(static_cast<int>(i), kCount), 2);
    vertices[i] = {.position = vec3(1),
                   .throughput = 1,
                   .pdf = kInvPi / 4,
                   .material_pdf = float_bits(kInvPi / 4) >> 16,
                   .bin = DirectionBin::of(direction).index,
                   .facing = 0,
                   .continues = 1};
    totals[i] = sqr(1.2F + direction.x);
  }
  GuidingCacheBuilder builder;
  const GuidingCache cache =
      builder.build(Device(), {vertices.data(), totals.data(), kCount}, {.spread = 0.1F});
  EXPECT_EQ(cache.find(vec3(1), 1), nullptr);
  const GuidingCell* cell = cache.find(vec3(1), 0);
  ASSERT_NE(cell, nullptr);
  // The mean of (1.2 + x)^2 over the sphere.
  EXPECT_NEAR(cell->indirect, 1.44F + 1.0F / 3, 1e-3F);
  const vec3 bin_centre = octahedron_direction(vec2(9, 3) / 16.0F);
  EXPECT_NEAR(cell->pdf(bin_centre) * 4 * kPi * cell->indirect, sqr(1.2F + bin_centre.x), 0.3F);

  // If the density is right, dividing by it gives the solid angle of any cap.
  for (const vec3 axis : {vec3(1, 0, 0), normalize(vec3(-1, 2, 3)), vec3(0, 0, -1)}) {
    double steradians = 0;
    for (int i = 0; i < 100000; ++i) {
      const vec3 direction = cell->sample(lattice_point(i, 100000));
      if (dot(direction, axis) > 0.5F) steradians += 1e-5 / cell->pdf(direction);
    }
    EXPECT_NEAR(steradians, kPi, 0.02);
  }
}

}  // namespace
}  // namespace lucida::kernels
