// The same paths, however the work is batched and wherever it runs.
#include <glm/ext/matrix_transform.hpp>

#include "kernels/light/skies.h"
#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Repeatable);

Stage still_life(bool every_feature) {
  Stage stage{.camera = {.eye = {0, 1.5F, 8}, .aperture = 0.05F}, .sky_map = studio(), .size = {67, 45}};
  Material floor{.specular = 1, .roughness = 0.4F};
  Image8 checks({2, 2}, {230, 60, 40, 255});
  checks.at(0, 0) = checks.at(1, 1) = {240, 240, 240, 128};
  floor.set_map(kBaseColorMap, stage.add_texture(checks, {.srgb = true}));
  stage.add(quad({0, -1, 0}, {5, 0, 0}, {0, 0, -5}), floor);
  stage.add(quad({0, 3, 0}, {1, 0, 0}, {0, 0, 1}), lamp(5));
  stage.add(globe(16), glass(0), glm::translate(glm::mat4(1), {-2.2F, 0.01F, 0}));
  stage.add(globe(16), metal(0.3F));
  if (!every_feature) return stage;
  stage.material({0}).alpha_mode = AlphaMode::kBlend;
  stage.material({2}).dispersion = 1;
  stage.material({3}).anisotropy = stage.material({3}).iridescence = 0.5F;
  const Id<scene::NamedMaterial> velvet = stage.add(
      {.clearcoat = 1, .sheen_color = vec3(0.5F), .sheen_roughness = 0.5F, .diffuse_transmission = 0.3F});
  stage.instance(stage.add_copy({3}, glm::translate(glm::mat4(1), {2.2F, 0, 0}))).material = velvet;
  stage.add_sphere({1, -0.6F, 2}, 0.3F, lamp(3), {0, 0.5F, 0});
  stage.add_light({.position = {2, 3, 3}, .intensity = 5});
  stage.settings.fog.scattering = vec3(0.02F);
  return stage;
}

/// The sum of the differences over the sum of the values.
double difference(const ImageF& a, const ImageF& b) {
  double error = 0;
  double total = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    error += average(abs(a.pixels[i] - b.pixels[i]));
    total += average(a.pixels[i]);
  }
  return error / total;
}

TEST_P(Repeatable, BatchSizeDoesNotChangeThePictureAndTheSeedDoes) {
  Stage stage = still_life(true);
  const ImageF whole = stage.render(device, 8);
  EXPECT_LT(difference(whole, stage.render(device, 8, 0)), 1e-6);
  stage.settings.seed = 1;
  EXPECT_GT(difference(whole, stage.render(device, 8)), 0.05);
}

TEST_P(Repeatable, EveryEstimatorConvergesToTheSameMean) {
  Stage stage = still_life(false);
  const float expected = stage.mean(device, 128).y;
  for (const IntegratorSettings& settings : {IntegratorSettings{.sampler = SamplerKind::kPhilox},
                                             {.light_sampling = false},
                                             {.roulette = false}}) {
    stage.settings = settings;
    EXPECT_NEAR(stage.mean(device, 128).y / expected, 1, 0.01F);
  }
}

TEST(GpuAgainstCpu, TracesTheSamePaths) {
  LUCIDA_SKIP_WITHOUT_GPU();
  for (const SamplerKind sampler : {SamplerKind::kSobol, SamplerKind::kPhilox}) {
    Stage stage = still_life(false);
    stage.settings.sampler = sampler;
    // Far below the noise of 16 samples: only paths that rounding tips the other way differ.
    EXPECT_LT(difference(stage.render(Device(), 16), stage.render(Device::cuda(0), 16)), 0.005);
  }
}

TEST(GpuAgainstCpu, AgreesWithEveryFeatureOn) {
  LUCIDA_SKIP_WITHOUT_GPU();
  Stage stage = still_life(true);
  EXPECT_LT(max_component(abs(stage.mean(Device(), 256) / stage.mean(Device::cuda(0), 256) - 1.0F)), 0.005F);
  EXPECT_LT(difference(stage.render(Device(), 256), stage.render(Device::cuda(0), 256)), 0.04);
}

}  // namespace
}  // namespace lucida::kernels
