#include "kernels/material/bsdf.h"

#include <gtest/gtest.h>

#include "kernels/core/sobol.h"
#include "kernels/geometry/shading.h"
#include "tests/kernels/integrator/chi_square.h"

namespace lucida::kernels {
namespace {

ScatterSample drawn(const Bsdf<true>& bsdf, vec2 u, vec2 choice) {
  const ScatterSample proposed = bsdf.propose(u, choice);
  if (proposed.pdf != kProposedPdf) return proposed;
  const Scattering all = bsdf.evaluate(proposed.direction);
  return all.pdf > 0 ? ScatterSample{proposed.direction, all.value / all.pdf, all.pdf} : ScatterSample{};
}

using test::Random;

struct Case {
  const char* name;
  BsdfInputs inputs;
};

/// Everything is white, so each should return all the light that it gets.
std::vector<Case> lobes(float roughness) {
  const BsdfInputs plastic{.roughness = roughness, .f0 = vec3(0.04F), .f90 = 1};
  const auto with = [&plastic](const auto& change) {
    BsdfInputs inputs = plastic;
    change(inputs);
    return inputs;
  };
  const vec3 tilted = normalize(vec3(0.3F, 0.4F, 1));
  const auto glass = [](BsdfInputs& in, float eta) {
    in.transmission = 1;
    in.solid = true;
    in.eta = eta;
    in.f0 = vec3(normal_reflectance(eta));
  };
  using In = BsdfInputs;
  return {{"matte", {}},
          {"plastic", plastic},
          {"metal", with([](In& in) { in.metallic = 1; })},
          {"half metal", with([](In& in) { in.metallic = 0.5F; })},
          {"strong specular", with([](In& in) { in.f0 = vec3(0.7F); })},
          {"into glass", with([&](In& in) { glass(in, 1.5F); })},
          {"out of glass", with([&](In& in) { glass(in, 1 / 1.5F); })},
          {"out of diamond", with([&](In& in) { glass(in, 1 / 2.4F); })},
          {"thin glass", with([](In& in) { in.transmission = 1; })},
          {"brushed metal", with([](In& in) {
             in.metallic = 1;
             in.anisotropy = 0.7F;
             in.anisotropy_direction = {0.6F, 0.8F, 0};
           })},
          {"brushed plastic", with([](In& in) { in.anisotropy = 0.7F; })},
          {"clearcoat", with([&](In& in) {
             in.clearcoat = 1;
             in.clearcoat_roughness = roughness;
             in.clearcoat_normal = tilted;
           })},
          {"sheen", {.sheen_color = vec3(1), .sheen_roughness = roughness}},
          {"iridescence", with([](In& in) { in.iridescence = 1; })},
          {"diffuse transmission", with([](In& in) { in.diffuse_transmission = 0.4F; })},
          {"bumped plastic", with([&](In& in) { in.normal = tilted; })},
          {"bumped metal", with([&](In& in) {
             in.metallic = 1;
             in.normal = -tilted + vec3(0, 0, 2 * tilted.z);
           })},
          {"bumped glass", with([&](In& in) {
             glass(in, 1.5F);
             in.normal = tilted;
           })}};
}

Bsdf<true> bsdf_at(const BsdfInputs& inputs, float cosine, bool multiscatter = true) {
  return {inputs, {safe_sqrt(1 - sqr(cosine)), 0, cosine}, {albedo_table_entries().data()}, multiscatter};
}

/// The share of the power that leaves again.
vec3 albedo(const BsdfInputs& inputs, float cosine, bool multiscatter = true) {
  const Bsdf<true> bsdf = bsdf_at(inputs, cosine, multiscatter);
  constexpr u32 kSamples = 16384;
  glm::dvec3 sum(0);
  for (u32 i = 0; i < kSamples; ++i) {
    const ScatterSample s = drawn(bsdf, sobol2(i, 1), sobol2(i, 2));
    sum += s.weight;
  }
  return sum / double{kSamples};
}

TEST(Bsdf, EveryLobeSamplesTheDensityThatItReports) {
  for (const auto& [name, inputs] : lobes(0.55F)) {
    for (const float cosine : {0.9F, 0.3F}) {
      const Bsdf<true> bsdf = bsdf_at(inputs, cosine);
      const auto sample = [&bsdf](Random& r) {
        const ScatterSample s = drawn(bsdf, r.square(), r.square());
        return s.pdf > 0 ? std::optional(s.direction) : std::nullopt;
      };
      EXPECT_LT(test::chi_square_excess(sample, [&bsdf](vec3 w) { return bsdf.evaluate(w).pdf; }),
                test::kChiSquareLimit)
          << name << " at cosine " << cosine;
    }
  }
}

TEST(Bsdf, EveryWhiteLobeKeepsAllLightInAFurnace) {
  for (const float roughness : {0.0F, 0.1F, 0.3F, 0.6F, 1.0F}) {
    for (const Case& lobe : lobes(roughness)) {
      for (const float cosine : {1.0F, 0.7F, 0.35F, 0.1F}) {
        // A film's colours take light from some channels; the strongest shows whether energy is kept.
        const float kept = max_component(albedo(lobe.inputs, cosine));
        const bool film = lobe.inputs.iridescence > 0;
        EXPECT_NEAR(kept, 1, film ? 0.04F : 0.02F)
            << lobe.name << ", roughness " << roughness << ", cosine " << cosine;
        EXPECT_LT(kept, 1.015F) << lobe.name << ", roughness " << roughness << ", cosine " << cosine;
      }
    }
  }
}

TEST(Bsdf, RoughGlassKeepsAllLightAtAnyIndex) {
  for (const float ior : {1.002F, 1.005F, 1.01F, 1.03F, 1.1F, 1.33F, 3.0F}) {
    for (const float eta : {ior, 1 / ior}) {
      const BsdfInputs glass{.roughness = 0.8F,
                             .f0 = vec3(normal_reflectance(eta)),
                             .f90 = 1,
                             .eta = eta,
                             .transmission = 1,
                             .solid = true};
      for (const float cosine : {0.9F, 0.4F})
        EXPECT_NEAR(albedo(glass, cosine).x, 1, 0.02F) << eta << ", " << cosine;
    }
  }
}

TEST(Bsdf, UncompensatedRoughestMetalReturnsOneMinusLnTwo) {
  EXPECT_NEAR(albedo({.metallic = 1}, 1, false).x, 1 - std::log(2.0), 2e-3);
}

TEST(Fresnel, MatchesTheClosedForms) {
  EXPECT_NEAR(fresnel_dielectric(1, 1.5F), 0.04F, 1e-6F);
  // At Brewster's angle only one polarisation is reflected.
  EXPECT_NEAR(fresnel_dielectric(std::cos(std::atan(1.5F)), 1.5F), sqr(1.25F / 3.25F) / 2, 1e-6F);
  EXPECT_EQ(fresnel_dielectric(0.7F, 1 / 1.5F), 1);
}

TEST(Fresnel, AQuarterWaveFilmCancelsGreenAndAHalfWaveFilmVanishes) {
  const float ior = std::sqrt(1.5F);
  EXPECT_LT(fresnel_thin_film(1, ior, 550 / (4 * ior), vec3(0.04F)).y, 0.002F);
  EXPECT_NEAR(fresnel_thin_film(1, ior, 550 / (2 * ior), vec3(0.04F)).y, 0.04F, 0.003F);
}

TEST(Dispersion, AveragesToWhiteAndFollowsTheAbbeNumber) {
  vec3 sum(0);
  for (int i = 0; i < 1000; ++i) sum += spectrum_color((static_cast<float>(i) + 0.5F) / 1000);
  EXPECT_LT(length(sum / 1000.0F - 1.0F), 1e-3F);
  const auto ior = [](float nanometres) {
    return dispersed_ior({.ior = 1.6F, .dispersion = 20.0F / 40}, (670 - nanometres) / 250);
  };
  EXPECT_NEAR(ior(587.56F), 1.6F, 1e-4F);
  EXPECT_NEAR(0.6F / (ior(486.13F) - ior(656.27F)), 40, 0.1F);
}

}  // namespace
}  // namespace lucida::kernels
