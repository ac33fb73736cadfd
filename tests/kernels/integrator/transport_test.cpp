// Whole renders of scenes whose answer is known in closed form.
#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Transport);

TEST_P(Transport, AConvexMatteObjectInAFurnaceShowsItsAlbedo) {
  Stage stage{.camera = {.fov = 10}, .sky = vec3(2)};
  stage.add_sphere({}, 1, matte(0.25F));
  EXPECT_NEAR(stage.mean(device, 4).x, 0.5F, 1e-5F);
}

TEST_P(Transport, WhiteObjectsVanishInAFurnace) {
  Material coated = matte(1);
  coated.specular = coated.clearcoat = 1;
  coated.sheen_color = vec3(1);
  coated.sheen_roughness = 0.5F;
  Material milk = glass(0);
  milk.medium = {.scattering = {1, 2, 3}, .anisotropy = 0.5F};
  Material prism = glass(0);
  prism.dispersion = 1;
  Material wax = glass(0.3F);
  wax.transmission = wax.diffuse_transmission = 0.5F;
  Material cloudy = glass(0);
  cloudy.transmission = 0.5F;
  int index = 0;
  for (const Material& material : {matte(1), metal(0), metal(0.5F), metal(1), glass(0), glass(0.3F), glass(1),
                                   coated, milk, prism, wax, cloudy}) {
    // A coarse mesh: its shading normals face away at the rim.
    Stage stage{.camera = {.fov = 17}, .settings = {.max_bounces = 256}, .sky_map = ImageF({8, 4}, vec4(1))};
    stage.add(globe(6), material);
    EXPECT_LT(max_component(abs(stage.mean(device, 2048) - 1.0F)), 0.02F) << "material " << index;
    ++index;
  }
}

TEST_P(Transport, AGlowingEnclosureSumsTheGeometricSeries) {
  for (const int bounces : {0, 1, 3, 60}) {
    for (const bool light_sampling : {true, false}) {
      Stage stage{.camera = {.eye = {0, 0, 0.5F}, .fov = 90},
                  .settings = {.max_bounces = bounces, .light_sampling = light_sampling}};
      Mesh walls = globe(5);
      walls.normals.clear();
      stage.add(walls, {.base_color = vec3(0.5F), .emission = vec3(1)});
      EXPECT_NEAR(stage.mean(device, 512).x, 2 - std::pow(0.5, bounces), 0.01) << bounces;
    }
  }
}

TEST_P(Transport, ASphereLightGivesItsSolidAngle) {
  Stage stage{.camera = {.eye = {4, 0, 3}, .fov = 0.1F}};
  stage.add_sheet(0, 10, matte(0.5F));
  stage.add_sphere({0, 0, 2}, 0.5F, lamp(8));
  EXPECT_NEAR(stage.mean(device).x, 0.5F * 8 * sqr(0.5F / 2), 1e-3F);
}

TEST_P(Transport, ASquareLightGivesItsFormFactorFromItsFrontAlone) {
  const float side = 1 / std::sqrt(2.0F);
  const float form_factor = 4 * kInvPi * side * std::atan(side);
  for (const float facing : {1.0F, -1.0F}) {
    Stage stage{.camera = {.eye = {4, 0, 1}, .fov = 0.1F}};
    stage.add_sheet(0, 10, matte(1));
    Material one_sided = lamp(1);
    one_sided.double_sided = false;
    stage.add(quad({0, 0, 1}, {facing, 0, 0}, {0, -1, 0}), one_sided);
    EXPECT_NEAR(stage.mean(device).x, facing > 0 ? form_factor : 0, 2e-3F);
  }
}

TEST_P(Transport, LightsFollowTheInverseSquareAndCosineLaws) {
  using Kind = scene::Light::Kind;
  Stage stage;
  stage.add_sheet(0, 10, matte(1));
  stage.add_light({.kind = Kind::kPoint, .position = {3, 0, 4}, .color = {1, 0, 0}, .intensity = 25});
  for (const vec3 direction : {vec3(0, 0, -1), vec3(1, 0, 0)})
    stage.add_light({.kind = Kind::kSpot,
                     .position = {0, 0, 2},
                     .direction = direction,
                     .color = {0, 1, 0},
                     .intensity = 4});
  stage.add_light({.kind = Kind::kSun, .direction = {0, 0.8F, -0.6F}, .color = {0, 0, 1}});
  EXPECT_LT(length(stage.mean(device) * kPi - vec3(0.8F, 1, 0.6F)), 5e-3F);
}

TEST_P(Transport, APointLightShinesThroughAClearSheet) {
  Stage stage{.camera = {.eye = {4, 0, 0.5F}, .fov = 0.1F}, .settings = {.max_bounces = 1}};
  stage.add_sheet(0, 10, matte(1));
  Material window = glass(0);
  window.solid = false;
  window.roughness = 1;
  window.set_map(kRoughnessMap, stage.add_texture(Image8({1, 1}, {0, 0, 0, 255})));
  stage.add_sheet(1, 1, window);
  stage.add_light({.position = {0, 0, 2}, .intensity = 4 * kPi});
  EXPECT_NEAR(stage.mean(device).x, 0.96F, 5e-3F);
}

TEST_P(Transport, TintedSheetsTintTheirShadows) {
  Material tinted = glass(0);
  tinted.solid = false;
  tinted.base_color = {1, 0.6F, 0.2F};
  const scene::Light spot{.kind = scene::Light::Kind::kSpot,
                          .position = {0, 0, 4},
                          .direction = {0, 0, -1},
                          .intensity = 16 * kPi};
  for (const scene::Light& light :
       {sun_from({0, 0, 1}), scene::Light{.position = {0, 0, 4}, .intensity = 16 * kPi}, spot}) {
    for (const Caustics caustics : {Caustics::kOff, Caustics::kOn}) {
      Stage stage{.camera = {.eye = {0, 0, 0.5F}, .fov = 10},
                  .settings = {.max_bounces = 3, .caustics = caustics}};
      stage.add_sheet(0, 0.1F, matte(1));
      stage.add_light(light);
      vec3 expected(1);
      for (const float z : {1.0F, 2.0F}) {
        stage.add_sheet(z, 1, tinted);
        expected *= 0.96F * tinted.base_color;
        EXPECT_LT(length(stage.mean(device) - expected), 0.01F);
      }
    }
  }
}

TEST_P(Transport, AnAbsorbingSlabFollowsFresnelAndBeer) {
  Stage stage;
  Material tinted = glass(0);
  tinted.medium.absorption = {0, 0.5F, 2};
  stage.add_sheet(1, 3, tinted);
  stage.add(quad({}, {-3, 0, 0}, {0, 3, 0}), tinted);
  stage.add_sheet(-1, 3, lamp(1));
  const vec3 once = exp(-tinted.medium.absorption);
  EXPECT_LT(length(stage.mean(device) - sqr(0.96F) * once / (1.0F - sqr(0.04F) * once * once)), 3e-3F);
}

TEST_P(Transport, AWindowOfOnePlanePassesTheSkyFromEitherSide) {
  for (const float z : {5.0F, -5.0F}) {
    Stage stage{.camera = {.eye = {0, 0, z}, .fov = 10}, .sky = vec3(1)};
    stage.add_sheet(0, 3, glass(0));
    EXPECT_NEAR(stage.mean(device, 16).x, 1, 1e-4F);
  }
}

TEST_P(Transport, AWindowOfOnePlanePassesALampAlikeFromEitherSide) {
  for (const float side : {1.0F, -1.0F}) {
    // At 60 degrees the inside of a solid would reflect it all.
    for (const auto [x, passed] : {std::pair(0.0F, 0.96F), {5 * std::sqrt(3.0F), 0.9108F}}) {
      Stage stage{.camera = {.eye = {x, 0, 5}, .fov = 0.1F}};
      stage.add(quad({}, {3 * side, 0, 0}, {0, 3, 0}), glass(0));
      stage.add_sheet(-1, 9, lamp(1));
      EXPECT_NEAR(stage.mean(device).x, passed, 3e-3F);
    }
  }
}

TEST_P(Transport, ALampInsideGlassIsDimmedByTheSquareOfTheIndex) {
  Stage stage;
  stage.add_sphere({}, 1, glass(0));
  stage.add_sphere({}, 0.5F, lamp(1));
  EXPECT_NEAR(stage.mean(device).x, 0.96F / sqr(1.5F), 2e-3F);
}

TEST_P(Transport, FogDimsWhatIsBehindIt) {
  Stage stage{.camera = {.eye = {0, 0, 2}, .fov = 0.1F},
              .settings = {.max_bounces = 0, .fog = {vec3(0.1F), {0, 0.2F, 0.6F}}}};
  stage.add_sheet(0, 10, lamp(1));
  EXPECT_LT(length(stage.mean(device) - exp(-2.0F * vec3(0.1F, 0.3F, 0.7F))), 5e-3F);
}

TEST_P(Transport, AFarLampLeavesTheFogAsItIs) {
  Stage stage{.settings = {.max_bounces = 0, .fog = {.absorption = vec3(0.5F)}}};
  stage.add_sheet(0, 1, {.base_color = vec3(1), .unlit = true});
  const float expected = std::exp(-0.5F * std::sqrt(2.0F));
  EXPECT_NEAR(stage.mean(device).x, expected, 5e-3F);
  stage.add_light({.position = {90, 0, 0}});
  stage.add_light({.kind = scene::Light::Kind::kSoft, .position = {0, 0, -30}});
  stage.add_sphere({0, 40, 0}, 0.1F, lamp(1));
  stage.add(quad({-50, 0, 0}, {0, 1, 0}, {0, 0, 1}), lamp(1));
  EXPECT_NEAR(stage.mean(device).x, expected, 5e-3F);
}

TEST_P(Transport, FogFillsItsOwnSphereAndCountsInAlpha) {
  for (const Medium& fog : {Medium{.absorption = vec3(0.4F)}, Medium{.scattering = vec3(0.4F)}}) {
    Stage stage{.settings = {.transparent = true, .fog = fog, .fog_sphere = {0.6F, 0, -1, 1}},
                .sky = vec3(1)};
    stage.add_sphere({0, 30, 0}, 1, matte(1));
    float alpha = 0;
    for (const vec4 pixel : stage.render(device, 1024).pixels) alpha += pixel.w / 64;
    EXPECT_NEAR(alpha, 1 - std::exp(-0.4F * 1.6F), 5e-3F);
  }
}

TEST_P(Transport, AlphaLetsLightAndShadowRaysThrough) {
  for (const auto& [mode, passes] :
       {std::pair{AlphaMode::kBlend, 0.7F}, {AlphaMode::kMask, 1.0F}, {AlphaMode::kOpaque, 0.0F}}) {
    Stage stage;
    stage.add_sheet(0, 10, matte(1));
    stage.add_sheet(1, 10, {.base_color = vec3(0), .alpha = 0.3F, .alpha_mode = mode});
    stage.add_light({.kind = scene::Light::Kind::kSun, .direction = {0, 0, -1}, .intensity = kPi});
    EXPECT_NEAR(stage.mean(device).x, passes * passes, 0.01F);
  }
}

TEST_P(Transport, AMovingSphereCoversItsShareOfTheShutter) {
  Stage sphere;
  sphere.add_sphere({}, 1, lamp(1), {0, 4, 0});
  sphere.camera.shutter = 0.5F;
  EXPECT_NEAR(sphere.mean(device).x, 0.5F, 2e-3F);
}

TEST_P(Transport, ALensBlursWhatIsOutOfFocus) {
  // Half way to the focus the beam has radius 0.5, and a square of side 0.2 covers a known share of it.
  Stage stage{.camera = {.eye = {0, 0, 4}, .fov = 0.01F, .aperture = 1}};
  stage.add_sheet(2, 0.1F, lamp(1));
  EXPECT_NEAR(stage.mean(device).x, 0.04F / (kPi * 0.25F), 2e-3F);
  stage.camera.focus_distance = 2;
  EXPECT_FLOAT_EQ(stage.mean(device, 16).x, 1);
}

TEST_P(Transport, BothProjectionsSpanTheVerticalFieldOfView) {
  Stage stage{.camera = {.eye = {0, 0, 2}, .fov = 90}, .size = {16, 8}};
  stage.add_sheet(1, 0.5F, lamp(1));
  EXPECT_NEAR(stage.mean(device, 64).x, 1.0F / 8, 1e-3F);
  stage.camera.orthographic = true;
  EXPECT_NEAR(stage.mean(device, 64).x, 1.0F / 32, 1e-3F);
}

TEST_P(Transport, ClayReplacesEveryMaterialAndLight) {
  Stage stage{.settings = {.clay = 0.7F}, .sky = vec3(1)};
  stage.add_sheet(0, 1, {.alpha = 0, .emission = vec3(5), .metallic = 1, .alpha_mode = AlphaMode::kMask});
  stage.add_light({.position = {0, 0, 2}});
  EXPECT_NEAR(stage.mean(device, 4).x, 0.7F, 1e-5F);
}

}  // namespace
}  // namespace lucida::kernels
