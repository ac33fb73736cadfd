// Inputs that path tracers are known to get wrong, each with its right value.
#include <glm/ext/matrix_transform.hpp>

#include "tests/kernels/integrator/stage.h"
#include "tests/support/random.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Faults);

TEST_P(Faults, NoBlackRimWhereTheShadingNormalFacesAway) {
  for (const Material& material : {matte(1), metal(0), metal(0.4F)}) {
    Stage stage{.camera = {.eye = {5, 0, 0.5F}, .fov = 0.1F}, .sky = vec3(1)};
    stage.add_sheet(0, 1, material);
    stage.mesh({0}).normals.assign(4, normalize(vec3(-1, 0, 1)));
    EXPECT_NEAR(stage.mean(device).x, 1, 0.02F);
  }
}

TEST_P(Faults, ACoarseBallHasNoSteppedTerminator) {
  for (const u32 rings : {6U, 8U, 16U}) {
    for (const vec3 sun : {vec3(1, 0, 0.2F), vec3(0.5F, 1, 0.4F), vec3(-1, 0.3F, -0.3F)}) {
      Stage stage{.camera = {.eye = {0, 0, 20}, .fov = 3.6F, .orthographic = true},
                  .settings = {.max_bounces = 1},
                  .size = {32, 32}};
      stage.add(globe(rings), matte(1));
      stage.add_light(sun_from(sun));
      const ImageF picture = stage.render(device, 16);
      const float half = 20 * std::tan(glm::radians(1.8F));
      for (int i = 0; i < 32 * 32; ++i) {
        const ivec2 at(i % 32, i / 32);
        const vec2 p = ((vec2(at) + 0.5F) / 16.0F - 1.0F) * vec2(half, -half);
        const float cosine = dot(vec3(p, std::sqrt(1 - dot(p, p))), normalize(sun));
        // The mesh's outline is smaller than the ball's, so its normals are a little further round.
        ASSERT_NEAR(picture.pixels[i].x, std::max(cosine, 0.0F), 0.6F / static_cast<float>(rings)) << rings;
      }
    }
  }
}

TEST_P(Faults, ACoarseGlassBallHasNoDarkRim) {
  for (const u32 rings : {4U, 8U, 16U}) {
    Stage stage{.camera = {.fov = 25}, .sky = vec3(1), .size = {48, 48}};
    stage.add(globe(rings), glass(0));
    float darkest = 1;
    for (const vec4 pixel : stage.render(device, 128).pixels) darkest = std::min(darkest, pixel.x);
    EXPECT_GT(darkest, 0.9F) << rings;
  }
}

TEST_P(Faults, NormalMapsFollowMirroredObjectsAndMirroredUvs) {
  const vec3 texel = normalize(vec3(180, 200, 230) / 127.5F - 1.0F);
  const vec3 light = normalize(vec3(0.5F, 0.3F, 1));
  for (const bool shared : {false, true}) {
    for (const vec2 mirror : {vec2(1, 1), vec2(-1, 1), vec2(1, -1), vec2(-1, -1)}) {  // the object, the UVs
      Stage stage;
      Material bumpy = matte(1);
      bumpy.set_map(kNormalMap, stage.add_texture(Image8({1, 1}, {180, 200, 230, 255})));
      stage.scene.nodes.edit(stage.add_sheet(0, 1, bumpy)).pose.scale.x = mirror.x;
      stage.mesh({0}).tangents.assign(4, {mirror.y, 0, 0, mirror.y});
      if (shared) stage.add_copy({0}, glm::translate(glm::mat4(1), {0, 0, -9}));
      stage.add_light(sun_from(light));
      stage.settings.max_bounces = 1;
      EXPECT_NEAR(stage.mean(device, 4).x, dot(texel * vec3(mirror.x * mirror.y, 1, 1), light), 1e-3F);
    }
  }
}

TEST_P(Faults, DegenerateNormalsTangentsAndTrianglesGiveNoNaN) {
  Stage stage{.camera = {.fov = 10}, .sky = vec3(1)};
  Material material = matte(0.5F);
  material.set_map(kNormalMap, stage.add_texture(Image8({1, 1}, {128, 128, 128, 255})));
  material.anisotropy = 1;
  stage.add_sheet(0, 1, material);
  stage.mesh({0}).normals = {{0, 0, 1}, {0, 0, -1}, {0, 0, 1}, {0, 0, 0}};
  stage.mesh({0}).tangents.assign(4, vec4(0));
  stage.add(quad({0, 0, 1}, {1, 0, 0}, {2, 0, 0}), lamp(1));
  stage.add(quad({0, 0, 1}, {}, {}), lamp(1));
  EXPECT_NEAR(stage.mean(device, 64).x, 0.5F, 1e-3F);
}

TEST_P(Faults, ANonFiniteSampleIsCountedAndLeavesThePixelUsable) {
  Stage stage{.sky = vec3(1), .size = {1, 1}};
  stage.add(quad({1, 0, 0}, {1, 0, 0}, {0, 1, 0}), {.base_color = vec3(kInfinity), .unlit = true});
  EXPECT_NEAR(stage.render(device, 64).pixels[0].x, 0.5F, 1e-5F);
  EXPECT_EQ(stage.nonfinite_samples, 32U);
}

TEST_P(Faults, ASmallBrightSunLeavesNoFireflies) {
  Stage stage{.sky_map = ImageF({256, 128}, vec4(0.2F)), .size = {32, 32}};
  stage.sky_map.at(0, 40) = vec4(1e5F);  // on the map's seam, which is towards +Z
  stage.add_sheet(0, 1, matte(1));
  const float polar = 40.5F * kPi / 128;
  const float expected = 0.2F + 1e5F * sqr(kPi / 128) * sqr(std::sin(polar)) * kInvPi;
  EXPECT_NEAR(stage.mean(device, 64).x / expected, 1, 5e-3F);
  for (const vec4 pixel : stage.render(device, 64).pixels) ASSERT_NEAR(pixel.x / expected, 1, 0.1F);
}

TEST_P(Faults, ThousandsOfTexturedEmittersConvergeQuickly) {
  Stage stage{.camera = {.eye = {0, 0, 0.05F}, .fov = 0.1F}};
  stage.add_sheet(0, 10, matte(1));
  Material dotted = lamp(1);
  Image8 image({2, 1}, {0, 0, 0, 255});
  image.at(1, 0) = {255, 255, 255, 255};
  dotted.set_map(kEmissionMap, stage.add_texture(image, {.nearest = true}));
  Random random(1);
  double expected = 0;
  for (int i = 0; i < 3000; ++i) {
    const vec3 p(random.between(-8, 8), random.between(-8, 8), 1);
    stage.add(quad(p, {0.002F, 0, 0}, {0, 0.002F, 0}), dotted);
    expected += 0.5 * 0.004 * 0.004 / sqr(dot(p, p)) * kInvPi;
  }
  for (const vec4 pixel : stage.render(device, 256).pixels) ASSERT_NEAR(pixel.x / expected, 1, 0.3);
  EXPECT_NEAR(stage.mean(device, 256).x / expected, 1, 0.03);
}

TEST_P(Faults, NoAcneOrLeaksOnTinyHugeOrDistantModels) {
  for (const auto& [scale, offset] : {std::pair{1e-6F, 0.0F}, {1.0F, 0.0F}, {1e6F, 0.0F}, {1.0F, 1e5F}}) {
    for (const bool shared : {false, true}) {
      Stage stage{.camera = {.eye = vec3(0, 0, 4 * scale) + offset, .target = vec3(offset), .fov = 15},
                  .settings = {.path_guiding = false},
                  .sky = vec3(1)};
      Mesh mesh = globe(12);
      mesh.normals.clear();
      const glm::mat4 place =
          glm::rotate(glm::scale(glm::translate(glm::mat4(1), vec3(offset)), vec3(scale)), 1.0F, {1, 2, 3});
      stage.add(mesh, matte(0.5F), place);
      if (shared) stage.add_copy({0}, glm::scale(place, vec3(0.1F)));
      // A convex object never lights itself, and no light gets inside it.
      EXPECT_NEAR(stage.mean(device, 256).x, 0.5F, 1e-4F) << scale << " at " << offset;
      stage.camera.eye = vec3(0, 0, 0.5F * scale) + offset;
      stage.camera.fov = 120;
      EXPECT_EQ(stage.mean(device, 256).x, 0) << scale << " at " << offset;
    }
  }
}

TEST_P(Faults, TexturesAreDecodedFilteredAndWrapped) {
  Image8 image({2, 1}, {0, 0, 0, 255});
  image.at(1, 0) = {188, 188, 188, 255};
  const auto seen = [&](float u, Texture texture) {
    Stage stage;
    texture.transform = {0, 0, 0, 0, u, 0.5F};
    Material material{.base_color = vec3(1), .unlit = true};
    material.set_map(kBaseColorMap, stage.add_texture(image, texture));
    stage.add_sheet(0, 1, material);
    return stage.mean(device, 1).x;
  };
  const float value = 188 / 255.0F;
  EXPECT_NEAR(seen(0.75F, {.srgb = true}), 0.5029F, 3e-3F);
  EXPECT_NEAR(seen(0.5F, {.srgb = true}), 0.5029F / 2, 3e-3F);
  EXPECT_NEAR(seen(0.375F, {}), value / 4, 3e-3F);
  EXPECT_NEAR(seen(0.55F, {.nearest = true}), value, 3e-3F);
  EXPECT_NEAR(seen(1.25F, {}), 0, 3e-3F);
  EXPECT_NEAR(seen(1.25F, {.wrap_u = Wrap::kMirror}), value, 3e-3F);
  EXPECT_NEAR(seen(-0.25F, {}), value, 3e-3F);
  EXPECT_NEAR(seen(-1.25F, {.wrap_u = Wrap::kClamp}), 0, 3e-3F);
}

TEST_P(Faults, TheCameraSeesThroughACulledBackFaceThatStillCastsAShadow) {
  Stage stage;
  stage.add(quad({0, 0, 1}, {-1, 0, 0}, {0, 1, 0}), {.base_color = vec3(0), .cull_back_faces = true});
  stage.add_sheet(0, 1, {.emission = vec3(0.25F)});
  stage.add_light(sun_from({0, 0, 1}));
  EXPECT_NEAR(stage.mean(device, 16).x, 0.25F, 1e-5F);
}

TEST_P(Faults, AnEmptySceneShowsTheSky) {
  Stage stage{.sky = vec3(0.5F)};
  EXPECT_EQ(stage.mean(device, 2).x, 0.5F);
}

}  // namespace
}  // namespace lucida::kernels
