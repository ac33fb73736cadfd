#include <glm/ext/matrix_transform.hpp>

#include "kernels/core/error.h"
#include "kernels/integrator/traversal_cost.h"
#include "tests/kernels/integrator/stage.h"
#include "tests/support/random.h"

namespace lucida {
namespace {

using test::lamp;
using test::matte;
using test::Random;
using test::Stage;

LUCIDA_DEVICE_SUITE(Rearrange);

std::vector<vec4> render(const DeviceScene& scene, const Stage& stage, int samples) {
  PathTracer tracer(scene.device());
  tracer.start(scene.view(stage.camera, stage.size, {.scale = stage.sky}, stage.settings),
               scene.accelerator());
  while (tracer.samples() < samples) EXPECT_EQ(tracer.advance(kInfinity, samples).nonfinite_samples, 0U);
  return download(scene.device(), tracer.film());
}

vec3 mean(const std::vector<vec4>& pixels) {
  vec3 sum(0);
  for (const vec4 pixel : pixels) sum += vec3(pixel);
  return sum / static_cast<float>(pixels.size());
}

glm::mat4 random_transform(Random& random) {
  const glm::mat4 turned =
      rotate(translate(glm::mat4(1), random.cube()), random.between(0, 6), random.direction());
  return scale(turned, vec3(random.between(0.3F, 0.7F), random.between(0.3F, 0.7F),
                            random.unit() < 0.3F ? -0.5F : 0.5F));
}

Material random_material(Random& random) {
  Material material = matte(random.between(0.2F, 0.9F));
  const float kind = random.unit();
  if (kind < 0.3F) material.emission = vec3(random.between(1, 3));
  if (kind > 0.2F && kind < 0.45F) {
    material.alpha = 0.5F;
    material.alpha_mode = AlphaMode::kBlend;
  }
  if (kind > 0.6F && kind < 0.8F) material = {.base_color = vec3(1), .roughness = 0, .transmission = 1};
  if (kind < 0.1F) material.set_map(kEmissionMap, kind < 0.05F ? 0 : 1);
  material.double_sided = random.unit() < 0.5F;
  material.cull_back_faces = kind > 0.9F;
  return material;
}

/// Baked meshes, a shared one and a sphere, before a wall.
Stage workshop(Random& random) {
  Stage stage{.camera = {.eye = {0, 0, 5}, .fov = 35},
              .settings = {.max_bounces = 3, .path_guiding = false},
              .sky = vec3(0.2F),
              .size = {12, 12}};
  for (const int width : {2, 3}) {
    Image8 stripes({width, 1});
    stripes.pixels[0] = {255, 128, 0, 255};
    stage.add_texture(stripes, {.nearest = true});
  }
  stage.add_sheet(-2, 3, matte(0.7F));
  for (u32 i = 0; i < 5; ++i)
    stage.add(test::globe(3 + i), random_material(random)).transform = random_transform(random);
  for (int i = 0; i < 2; ++i)
    stage.scene.instances.push_back({.mesh = 5, .material = 1, .transform = random_transform(random)});
  stage.add_sphere({1, 1, 0}, 0.3F, matte(0.5F));
  return stage;
}

void edit(Arrangement& arrangement, const Arrangement& original, Random& random) {
  const auto pick = [&](std::size_t count) {
    return static_cast<u32>(random.unit() * static_cast<float>(count));
  };
  const u32 index = pick(arrangement.instances.size());
  SceneInstance& instance = arrangement.instances[index];
  const u32 material = pick(arrangement.materials.size());
  switch (pick(11)) {
    case 0:
      instance.hidden = !instance.hidden;
      break;
    case 1:
      instance = original.instances[index];
      break;
    case 2:
      instance.material = material;
      break;
    case 3:
      arrangement.materials[material] = random_material(random);
      break;
    case 4:
      instance.material = static_cast<u32>(arrangement.materials.size());
      arrangement.materials.push_back(random_material(random));
      break;
    case 5:
      arrangement.spheres.push_back({random.cube(), 0.2F, {}, material, random.unit() < 0.2F});
      break;
    case 6:
      arrangement.lights.push_back({.kind = static_cast<PunctualLight::Kind>(pick(3)),
                                    .position = random.cube() + vec3(0, 0, 3),
                                    .direction = {0, 0, -1}});
      break;
    case 7:
      arrangement.spheres.resize(arrangement.spheres.size() / 2);
      arrangement.lights.resize(arrangement.lights.size() / 2);
      break;
    default:
      instance.transform = random_transform(random);
  }
}

TEST_P(Rearrange, ThePictureDoesNotDependOnEarlierEdits) {
  for (u32 seed = 0; seed < 3; ++seed) {
    Random random(seed);
    const Stage stage = workshop(random);
    DeviceScene edited(device, stage.scene);
    const std::vector<vec4> unedited = render(edited, stage, 1);
    Arrangement arrangement = stage.scene;
    for (int step = 0; step < 30; ++step) {
      edit(arrangement, stage.scene, random);
      edited.rearrange(arrangement);
      if (step == 15) edited.accelerator().adopt_better_trees(true);
      ASSERT_EQ(render(edited, stage, 1), render(DeviceScene(device, stage.scene, arrangement), stage, 1))
          << "seed " << seed << ", step " << step;
    }
    edited.rearrange(stage.scene);
    EXPECT_EQ(render(edited, stage, 1), unedited) << "seed " << seed;
  }
}

TEST_P(Rearrange, ThePictureIsThatOfASceneThatWasMadeThatWay) {
  for (u32 seed = 10; seed < 14; ++seed) {
    Random random(seed);
    const Stage stage = workshop(random);
    DeviceScene edited(device, stage.scene);
    SceneData remade = stage.scene;
    for (int step = 0; step < 20; ++step) {
      edit(remade, stage.scene, random);
      edited.rearrange(remade);
    }
    std::erase_if(remade.instances, [](const SceneInstance& instance) { return instance.hidden; });
    std::erase_if(remade.spheres, [](const SceneSphere& sphere) { return sphere.hidden; });
    const std::vector<vec4> actual = render(edited, stage, 256);
    const std::vector<vec4> expected = render(DeviceScene(device, remade), stage, 256);
    EXPECT_NEAR(mean(actual).x, mean(expected).x, 0.015F * mean(expected).x) << "seed " << seed;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      EXPECT_NEAR(actual[i].x, expected[i].x, 0.2F * (expected[i].x + 0.5F))
          << "seed " << seed << ", pixel " << i;
    }
  }
}

TEST_P(Rearrange, AnObjectThatIsLitAndMovedIsSampledAsALight) {
  Stage stage{.settings = {.max_bounces = 1, .path_guiding = false}};
  stage.add_sheet(0, 10, matte(0.5F));
  stage.add_sheet(-1, 1, matte(0));
  DeviceScene scene(device, stage.scene);
  // So small that chance would never find it: area 4e-6, at a distance of 5, and both cosines 0.8.
  Arrangement arrangement = stage.scene;
  arrangement.materials[1] = lamp(1e6F);
  arrangement.instances[1].transform = scale(translate(glm::mat4(1), {3, 0, 5}), {1e-3F, 1e-3F, 1});
  scene.rearrange(arrangement);
  const float expected = 0.5F * kInvPi * 1e6F * 4e-6F * 0.64F / 25;
  EXPECT_NEAR(mean(render(scene, stage, 4)).x, expected, 0.01F * expected);
}

TEST_P(Rearrange, ThousandsOfMovedLightsShineAsTheSphereThatTheyMakeUp) {
  Stage stage{.settings = {.max_bounces = 1, .path_guiding = false}};
  stage.add_sheet(0, 10, matte(0.5F));
  Material glowing = lamp(1000);
  glowing.double_sided = false;
  stage.add(test::globe(32), glowing);
  Arrangement arrangement = stage.scene;
  arrangement.instances[1].transform = scale(translate(glm::mat4(1), {3, 0, 4}), {0.1F, -0.1F, 0.1F});
  const float expected = 0.5F * 1000 * sqr(0.1F / 5) * 0.8F;
  EXPECT_NEAR(mean(render(DeviceScene(device, stage.scene, arrangement), stage, 64)).x, expected,
              0.02F * expected);
}

TEST_P(Rearrange, AScaleOfZeroSquashesAnObjectOrLeavesNothingOfIt) {
  Stage stage;
  stage.add(test::globe(8), lamp(2)).transform = scale(glm::mat4(1), vec3(0));
  stage.add(test::globe(8), lamp(3));
  DeviceScene scene(device, stage.scene);
  Arrangement arrangement = stage.scene;
  const auto seen = [&](vec3 first, vec3 second) {
    arrangement.instances[0].transform = scale(glm::mat4(1), first);
    arrangement.instances[1].transform = scale(glm::mat4(1), second);
    scene.rearrange(arrangement);
    return mean(render(scene, stage, 1)).x;
  };
  EXPECT_NEAR(seen(vec3(0), {1, 1, 0}), 3, 1e-4F);
  EXPECT_NEAR(seen(vec3(1), {1, 1, 0}), 2, 1e-4F);
  EXPECT_EQ(seen(vec3(0), {1, 0, 0}), 0);
}

TEST_P(Rearrange, AnArrangementThatDoesNotFitChangesNothing) {
  Random random(20);
  const Stage stage = workshop(random);
  DeviceScene scene(device, stage.scene);
  const std::vector<vec4> before = render(scene, stage, 1);
  std::vector<Arrangement> misfits(4, stage.scene);
  misfits[0].instances.pop_back();
  misfits[1].instances[0].material = 99;
  misfits[2].spheres[0].material = 99;
  misfits[3].materials[0].set_map(kBaseColorMap, 99);
  for (const Arrangement& misfit : misfits) EXPECT_THROW(scene.rearrange(misfit), Error);
  EXPECT_EQ(render(scene, stage, 1), before);
}

TEST_P(Rearrange, TheCostOfARayCountsItsTestsAndFollowsEdits) {
  Stage stage{.camera = {.eye = {0, 0, 5}, .fov = 90}};
  stage.add({.positions = {{-6, 0, 0}, {0, 0, 0}, {0, 6, 0}}, .triangles = {{0, 1, 2}}}, matte(0.5F));
  DeviceScene scene(device, stage.scene);
  const Buffer<vec2> costs(device, 64);
  const auto cost_at = [&](int x, int y) {
    measure_traversal_cost(scene.view(stage.camera, stage.size, {}, {}), scene.accelerator(), costs.view());
    return costs.download()[8 * y + x];
  };
  EXPECT_EQ(cost_at(1, 1), vec2(1, 1));
  EXPECT_EQ(cost_at(6, 1), vec2(1, 0));
  EXPECT_EQ(cost_at(1, 6), vec2(1, 0));

  Arrangement arrangement = stage.scene;
  arrangement.instances[0].transform[3].x = 6;
  scene.rearrange(arrangement);
  // The roots of the world, the objects and the shape; the placement and its triangle.
  EXPECT_EQ(cost_at(6, 1), vec2(3, 2));
}

}  // namespace
}  // namespace lucida
