// Learning where light comes from lowers the noise, and changes nothing else.
#include "kernels/guiding/cache_builder.h"
#include "kernels/material/bsdf.h"
#include "tests/kernels/integrator/chi_square.h"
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

/// Four times the view factor from a point to a parallel square with a corner above it.
float lit_by_skylight() {
  const float x = 0.2F / std::sqrt(1.04F);
  return 10 * 0.5F * 4 * x * std::atan(x) / kPi;
}

/// The relative squared error of pixels that should all be `expected`. Their mean must be.
double unbiased_error(const std::vector<vec4>& pixels, float expected) {
  const auto count = static_cast<double>(pixels.size());
  glm::dvec2 sums(0);
  for (const vec4 pixel : pixels) sums += glm::dvec2(pixel.y / expected, sqr(pixel.y / expected - 1)) / count;
  EXPECT_NEAR(sums.x, 1, 4 * std::sqrt(sums.y / count) + 1e-3);
  return sums.y;
}

/// How many times less that error is with guiding.
double guiding_gain(const Device& device, Stage stage, int samples, float expected) {
  stage.settings.sampler = SamplerKind::kPhilox;
  const double guided = unbiased_error(stage.render(device, samples).pixels, expected);
  stage.settings.path_guiding = false;
  return unbiased_error(stage.render(device, samples).pixels, expected) / guided;
}

TEST_P(Guiding, FindsAWindowWithoutBias) {
  Stage stage = under_a_skylight();
  stage.settings.first_sample = 64;
  EXPECT_GT(guiding_gain(device, stage, 128, lit_by_skylight()), 8);
}

TEST_P(Guiding, PilotsGuideTheFirstSampleWhateverTheBatches) {
  Stage stage = under_a_skylight();
  stage.size = {256, 256};
  EXPECT_GT(guiding_gain(device, stage, 1, lit_by_skylight()), 8);
  const ImageF whole = stage.render(device, 3);
  const ImageF hurried = stage.render(device, 3, 0);
  for (std::size_t i = 0; i < whole.pixels.size(); ++i)
    ASSERT_NEAR(hurried.pixels[i].y, whole.pixels[i].y, 1e-5F);
}

TEST_P(Guiding, TheFramesOfAMovingPictureTeachEachOther) {
  Stage stage = under_a_skylight();
  render::DeviceScene scene(device);
  scene.sync(stage.scene, {});
  PathTracer tracer(device);
  std::vector<double> errors;
  for (int frame = 0; frame < 26; ++frame) {
    stage.camera.eye.x += 0.002F;
    tracer.start_frame(make_render_view(scene.view(), stage.camera, stage.size,
                                        EnvironmentMap(stage.sky).view(), {.roulette = false}),
                       scene.accelerator());
    while (tracer.samples() < 1) tracer.advance(kInfinity, 1);
    errors.push_back(unbiased_error(download(device, tracer.film()), lit_by_skylight()));
  }
  EXPECT_LT(errors.back(), errors.front() / 8);
}

TEST_P(Guiding, ShadowRaysGoToTheKindOfLightThatIsSeen) {
  using Kind = scene::Light::Kind;
  Stage stage{.settings = {.first_sample = 16}, .sky_map = ImageF({4, 2}, vec4(5)), .size = {64, 64}};
  stage.add_sheet(0, 5, matte(1));
  stage.add_sphere({}, 10, matte(0));
  stage.add_light({.kind = Kind::kSun, .direction = {0, 0, -1}});
  stage.add_light({.kind = Kind::kPoint, .position = {0, 0, 2}, .intensity = 4});
  // The variance is 1 / p - 1 if the lamp has probability p: 2 for a third, and 0.3 for 1 in 1.3.
  EXPECT_NEAR(guiding_gain(device, stage, 8, kInvPi), 2 / 0.3, 1);
}

TEST_P(Guiding, ItsRouletteKeepsAGlowingRoomAtItsClosedForm) {
  Stage stage{.camera = {.eye = {0.1F, 0.2F, 0.3F}, .fov = 90}, .size = {64, 64}};
  stage.add(globe(6), {.base_color = {0.2F, 0.5F, 0.7F}, .emission = vec3(1)});
  stage.settings = {.first_sample = 16, .max_bounces = 64};
  const vec3 ratio = stage.mean(device, 32) * vec3(0.8F, 0.5F, 0.3F);
  EXPECT_LT(max_component(abs(ratio - 1.0F)), 0.006F);
}

TEST(GuidingCell, ItsLobesSampleWithTheDensityThatTheyGive) {
  Random random(5);
  GuidingCell cell{.ambient = 0.1F};
  for (int k = 0; k < kLobes; ++k) {
    const float variance = GuidingLobe::kMostVariance / static_cast<float>(1 << k);
    cell.lobes[k] = {2.0F * random.direction(), BfloatPair::of(variance, k == 3 ? 0 : random.unit())};
  }
  const vec3 p(0.3F, -0.2F, 0.1F);
  const GuidedMixture mixture = GuidedMixture::of(
      cell, p, {.wo = {0.6F, 0, 0.8F}, .diffuse = 0.4F, .translucent = 0.2F, .glossy = 0.4F, .alpha = 0.3F});
  const auto sample = [&](Random& r) {
    const ScatterSample drawn = mixture.sample(cell, p, r.square());
    return drawn.pdf == kProposedPdf ? std::optional(drawn.direction) : std::nullopt;
  };
  EXPECT_LT(chi_square_excess(sample, [&](vec3 w) { return mixture.pdf(cell, p, w); }), kChiSquareLimit);
}

TEST(GuidingCell, TheHostsDecayIsTheExponential) {
  for (int i = 0; i < 3000; ++i) {
    const float x = 0.01F * static_cast<float>(i);
    ASSERT_NEAR(decay(x) * std::exp(static_cast<double>(x)), 1, 1e-5);
  }
}

TEST(GuidingCell, ALobesProductIsNearItsIntegralWithTheBsdf) {
  for (const float metallic : {0.0F, 1.0F}) {
    const Bsdf<false> bsdf(
        {.base_color = vec3(0.5F), .metallic = metallic, .roughness = 0.45F, .f0 = vec3(0.04F), .f90 = 1},
        {0.6F, 0, 0.8F}, {albedo_table_entries().data()}, true);
    for (const vec3 focus : {vec3(-6, 0, 8), vec3(0, 0, 10), vec3(2, 7, 5)}) {
      for (const float variance : {0.001F, 0.05F}) {
        const GuidingLobe lobe{focus, BfloatPair::of(variance, 1)};
        float integral = 0;
        for (int i = 0; i < 1000; ++i)
          integral += bsdf.evaluate(lobe.sample(vec3(0), lattice_point(i, 1000)).direction).pdf / 1000;
        const LobeProduct product = LobeProduct::of(bsdf.proxy(), lobe, lobe.axis(vec3(0)));
        EXPECT_NEAR((product.by_lobe + product.by_bsdf) / integral, 1, 0.35F);
      }
    }
  }
}

TEST(GuidingCache, OneCellAimsAtANearWindowFromAllItsPoints) {
  // A patch of floor, as wide as the window is high. Nothing says how far away the window is but parallax.
  constexpr u32 kCount = 1000;
  constexpr float kRadius = 0.15F;
  const vec3 window(0.1F, 0.1F, 1);
  Random random(2);
  GuidingCacheBuilder builder;
  GuidingCache cache;
  double light = 0;
  for (int iteration = 0; iteration < 8; ++iteration) {
    std::vector<PathVertex> vertices(kCount * PathRecords::kVertices);
    std::vector<float> totals(kCount);
    for (u32 i = 0; i < kCount; ++i) {
      const vec3 p(0.9F * random.square() - 0.35F, 0);
      const vec3 direction = sample_cosine_hemisphere(random.square());
      vertices[i] = {.position = p,
                     .throughput = 1,
                     .direction = pack_direction(direction),
                     .densities = BfloatPair::of(direction.z * kInvPi, direction.z * kInvPi),
                     .facing = facing_of({0, 0, 1}),
                     .continues = 1};
      vertices[i].set_bsdf({.diffuse = 1});
      totals[i] = length(p + direction / direction.z - window) < kRadius ? 1 : 0;
      vertices[kCount + i] = {.throughput = 1, .emitted = totals[i]};
      light += totals[i] / (8.0 * kCount);
    }
    cache = builder.build(Device(), {vertices.data(), totals.data(), kCount}, {{0, 0, 12}, 0.1F}, 1);
  }
  EXPECT_EQ(cache.find(vec3(0), facing_of({0, 0, -1})), nullptr);
  const GuidingCell* cell = cache.find(vec3(0), facing_of({0, 0, 1}));
  ASSERT_NE(cell, nullptr);
  EXPECT_NEAR(cell->indirect, light, 1e-5);
  for (const vec3 p : {vec3(-0.3F, -0.3F, 0), vec3(0.1F, 0.1F, 0), vec3(0.5F, -0.3F, 0)}) {
    ASSERT_EQ(cache.find(p, facing_of({0, 0, 1})), cell);
    const GuidedMixture mixture = GuidedMixture::of(*cell, p, {.diffuse = 1});
    int through = 0;
    for (int i = 0; i < 1000; ++i) {
      const vec3 direction = mixture.sample(*cell, p, lattice_point(i, 1000)).direction;
      through += length(p + direction / direction.z - window) < kRadius ? 1 : 0;
    }
    // One direction for the whole cell would get a tenth through.
    EXPECT_GT(through, 400);
  }
}

}  // namespace
}  // namespace lucida::kernels
