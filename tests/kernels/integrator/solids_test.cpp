// Solids in and against each other, seen straight through along Z.
#include <set>

#include "kernels/integrator/interior.h"
#include "tests/kernels/integrator/stage.h"
#include "tests/support/random.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(NestedSolids);

Mesh slab(float from, float to, float half) { return cuboid({-half, -half, from}, {half, half, to}); }

/// Of parallel faces between these indices, which is Stokes's pile of plates.
float pile_reflectance(const std::vector<float>& indices) {
  float sum = 0;
  for (std::size_t i = 1; i < indices.size(); ++i) {
    const float face = sqr((indices[i] - indices[i - 1]) / (indices[i] + indices[i - 1]));
    sum += face / (1 - face);
  }
  return sum / (1 + sum);
}

Stage before_a_black_wall() {
  Stage stage{.sky = vec3(1)};
  stage.add_sheet(-2, 5, matte(0));
  return stage;
}

TEST_P(NestedSolids, EachFaceLiesBetweenItsTwoIndices) {
  for (const std::vector<float>& layers :
       {std::vector{1.5F, 1.33F}, {1.33F, 1.0F}, {1.5F, 1.33F, 1.31F, 1.0F}, {1.33F, 2.4F, 1.5F}}) {
    for (const bool spheres : {false, true}) {
      Stage stage = before_a_black_wall();
      stage.camera.fov = 0.01F;
      std::vector<float> indices{1, 1};
      // The inner ones come first: the order in the scene must not matter.
      for (std::size_t i = layers.size(); i-- > 0;) {
        const float size = 1 - 0.2F * static_cast<float>(i);
        if (spheres) {
          stage.add_sphere({}, size, clear(layers[i]));
        } else {
          stage.add(slab(-size, size, size), clear(layers[i]));
        }
        indices.insert(indices.begin() + 1, layers[i]);
      }
      indices.insert(indices.end() - 1, layers.rbegin(), layers.rend());
      EXPECT_NEAR(stage.mean(device, 2048).x / pile_reflectance(indices), 1, 0.02F) << layers[1];
    }
  }
}

TEST_P(NestedSolids, AnOverlapASharedFaceAndATinyGapLookAlike) {
  const auto reflectance = [this](float gap) {
    Stage stage = before_a_black_wall();
    stage.add(slab(0, 0.3F, 1), glass(0));
    stage.add(slab(-1, -gap, 0.9F), clear(1.33F));
    return stage.mean(device, 2048).x;
  };
  for (const float gap : {-0.1F, -1e-4F, 0.0F, 1e-6F, 1e-3F})
    EXPECT_NEAR(reflectance(gap) / pile_reflectance({1, 1.5F, 1.33F, 1}), 1, 0.02F) << gap;
  EXPECT_NEAR(reflectance(0.05F) / pile_reflectance({1, 1.5F, 1, 1.33F, 1}), 1, 0.02F);
}

TEST_P(NestedSolids, TheInnerOneFillsTheSpaceUnlessPrioritySaysOtherwise) {
  Stage stage;
  const Id<scene::Node> outer = stage.add(slab(-1, 1, 2), clear(1, {0.5F, 0, 0}));
  stage.add(slab(0, 1.5F, 1), clear(1, {0, 0.5F, 0}));
  stage.add_sheet(-2, 5, lamp(1));
  EXPECT_LT(length(stage.mean(device) - exp(-0.5F * vec3(1, 1.5F, 0))), 6e-3F);
  stage.material(outer).priority = 1;
  EXPECT_LT(length(stage.mean(device) - exp(-0.5F * vec3(2, 0.5F, 0))), 6e-3F);
}

TEST_P(NestedSolids, ACameraMayStartUnderWater) {
  const vec3 absorption(0.5F, 0.1F, 0);
  for (const bool closed : {true, false}) {
    Stage stage{.camera = {.eye = {0, -2, 0}, .up = {0, 0, 1}, .fov = 0.1F}, .sky = vec3(1)};
    stage.add(closed ? cuboid({-9, -4, -9}, {9, 0, 9}) : quad({}, {9, 0, 0}, {0, 0, -9}),
              clear(1.33F, absorption));
    stage.add(quad({0, -3, 0}, {9, 0, 0}, {0, 0, -9}), matte(0));
    const vec3 expected = sqr(1.33F) * (1 - pile_reflectance({1, 1.33F})) * exp(-2.0F * absorption);
    EXPECT_LT(length(stage.mean(device) - expected), 0.01F) << closed;
    // Outside Snell's window the surface mirrors the black floor.
    stage.camera.target = {3, 0, 0};
    EXPECT_EQ(stage.mean(device, 16).z, 0);
  }
}

TEST(Interiors, TheSolidThatFillsIsTheStrongestOfThoseEnteredAndNotLeft) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<Material> materials;
    for (u32 i = 0; i < 4; ++i) {
      materials.push_back(clear(1.1F + 0.1F * static_cast<float>(i)));
      materials.back().priority = static_cast<std::int8_t>(3 * random.unit());
      materials.back().nesting = i + 1;
    }
    Interior interior;
    std::set<std::pair<int, u32>> inside{{-1, 0}};
    for (int step = 0; step < 30; ++step) {
      const u32 solid = 1 + static_cast<u32>(4 * random.unit());
      const auto [at, enters] = inside.emplace(materials[solid - 1].priority, solid);
      if (!enters) inside.erase(at);
      const Crossing crossing = Crossing::of<true>(materials.data(), interior, solid - 1, enters);
      ASSERT_EQ(crossing.beyond.solid, inside.rbegin()->second);
      ASSERT_EQ(crossing.hidden, crossing.beyond.solid == interior.solid);
      interior = crossing.beyond;
    }
  }
}

}  // namespace
}  // namespace lucida::kernels
