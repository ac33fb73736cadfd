// A Renderer that follows edits, against one that starts from the edited scene and against closed forms.
#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "app/render/device_scene.h"
#include "kernels/integrator/traversal_cost.h"
#include "tests/app/render/shoot.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"

namespace lucida::render {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Sync);

glm::mat4 random_transform(Random& random) {
  const glm::mat4 turned =
      rotate(translate(glm::mat4(1), random.cube()), random.between(0, 6), random.direction());
  return scale(turned, vec3(random.between(0.3F, 0.7F), random.between(0.3F, 0.7F),
                            random.unit() < 0.3F ? -0.5F : 0.5F));
}

kernels::Material random_material(Random& random) {
  kernels::Material material = matte(random.between(0.2F, 0.9F));
  const float kind = random.unit();
  if (kind < 0.3F) material.emission = vec3(random.between(1, 3));
  if (kind > 0.2F && kind < 0.45F) {
    material.alpha = 0.5F;
    material.alpha_mode = kernels::AlphaMode::kBlend;
  }
  if (kind > 0.6F && kind < 0.8F) material = {.base_color = vec3(1), .roughness = 0, .transmission = 1};
  if (kind < 0.1F) material.set_map(kernels::kEmissionMap, kind < 0.05F ? 0 : 1);
  material.double_sided = random.unit() < 0.5F;
  material.cull_back_faces = kind > 0.9F;
  return material;
}

/// Meshes that are used once, a shared one and a sphere, before a wall.
SceneBuilder workshop(Random& random) {
  SceneBuilder built;
  for (const int width : {2, 3}) {
    Image8 stripes({width, 1});
    stripes.pixels[0] = {255, 128, 0, 255};
    built.add_texture(stripes, {.nearest = true});
  }
  built.add_sheet(-2, 3, matte(0.7F));
  Id<scene::Node> last;
  for (u32 i = 0; i < 5; ++i)
    last = built.add(globe(3 + i), random_material(random), random_transform(random));
  for (int i = 0; i < 2; ++i) built.add_copy(last, random_transform(random));
  built.add_sphere({1, 1, 0}, 0.3F, matte(0.5F));
  return built;
}

void edit_at_random(SceneBuilder& built, const std::vector<scene::Scene>& earlier, Random& random) {
  const auto pick = [&](std::size_t count) {
    return static_cast<u32>(random.unit() * static_cast<float>(count));
  };
  scene::Scene& scene = built.scene;
  const Id<scene::Node> id{pick(scene.nodes.end_index())};
  const scene::Node* node = scene.nodes.find(id);
  const bool is_mesh = node != nullptr && std::holds_alternative<scene::MeshInstance>(node->content);
  const Id<scene::NamedMaterial> material{pick(scene.materials.size())};
  switch (pick(13)) {
    case 0:
      if (node != nullptr) scene.nodes.edit(id).hidden ^= true;
      break;
    case 1:
      scene = earlier[pick(earlier.size())];
      break;
    case 2:
      if (is_mesh) built.instance(id).material = material;
      break;
    case 3:
      scene.materials.edit(material).material = random_material(random);
      break;
    case 4:
      built.add(globe(3), random_material(random), random_transform(random));
      break;
    case 5:
      built.add_sphere(random.cube(), 0.2F, random_material(random));
      break;
    case 6:
      built.add_light({.kind = static_cast<scene::Light::Kind>(pick(4)),
                       .position = random.cube() + vec3(2, 0, 3),
                       .direction = {-0.5F, 0, -1}});
      break;
    case 7:
      scene.nodes.erase(id);
      break;
    case 8:
      if (is_mesh) built.add_copy(id, random_transform(random));
      break;
    case 9:
      std::get<Image8>(scene.images.edit({pick(2)}).texels).pixels[1] = {static_cast<u8>(pick(256)), 0, 0,
                                                                         255};
      break;
    default:
      if (is_mesh) scene.nodes.edit(id).local = glm::dmat4(random_transform(random));
  }
}

TEST_P(Sync, ThePictureIsThatOfASceneThatWasMadeThatWay) {
  Settings settings = looking_down_z(35);
  settings.env.source = "0.2,0.2,0.2";
  for (u32 seed = 10; seed < 16; ++seed) {
    Random random(seed);
    SceneBuilder built = workshop(random);
    Renderer renderer(device);
    renderer.configure(settings, {12, 12});
    std::vector<scene::Scene> earlier;
    for (int step = 1; step <= 45; ++step) {
      earlier.push_back(built.scene);
      renderer.sync(built.scene, {});
      Renderer fresh(device);
      fresh.sync(built.scene, {});
      fresh.configure(settings, {12, 12});
      ASSERT_EQ(download(device, renderer.node_ids({24, 24})), download(device, fresh.node_ids({24, 24})))
          << "seed " << seed << ", step " << step;
      if (step % 15 == 0) {
        const std::vector<vec4> actual = pixels_after(device, renderer, 256);
        const std::vector<vec4> expected = pixels_after(device, fresh, 256);
        EXPECT_NEAR(mean_red(actual), mean_red(expected), 0.015F * mean_red(expected)) << "seed " << seed;
        // Blended faces stop rays by a hash of their numbers, which differ. So a pixel that is off gets more
        // samples.
        const auto agree = [](vec4 a, vec4 b) { return std::abs(a.x - b.x) < 0.2F * (b.x + 0.5F); };
        EXPECT_TRUE(std::ranges::equal(actual, expected, agree) ||
                    std::ranges::equal(pixels_after(device, renderer, 2048),
                                       pixels_after(device, fresh, 2048), agree))
            << "seed " << seed << ", step " << step;
      }
      edit_at_random(built, earlier, random);
    }
  }
}

TEST_P(Sync, UndoBringsBackThePictureToTheLastBit) {
  Random random(3);
  SceneBuilder built = workshop(random);
  const scene::Scene original = built.scene;
  Renderer renderer(device);
  renderer.sync(original, {});
  renderer.configure(looking_down_z(35), {12, 12});
  const std::vector<vec4> before = pixels_after(device, renderer, 1);
  built.scene.nodes.edit({1}).pose.move = {0.5F, 0, 0};
  built.scene.nodes.erase({2});
  built.material({3}) = lamp(5);
  built.add(globe(3), lamp(1));
  renderer.sync(built.scene, {});
  EXPECT_NE(pixels_after(device, renderer, 1), before);
  renderer.sync(original, {});
  EXPECT_EQ(pixels_after(device, renderer, 1), before);
  built.scene = original;
  built.scene.nodes.edit({1}).name = "another";
  renderer.sync(built.scene, {});
  EXPECT_EQ(renderer.stats().samples, 1) << "a new name starts nothing again";
}

TEST_P(Sync, AStretchedMeshShadesAlikeWhenEditedAndWhenOpenedSo) {
  SceneBuilder built;
  const Id<scene::Node> sheet = built.add_sheet(0, 1, matte(1));
  built.mesh(sheet).normals = {{-0.8F, 0, 0.6F}, {0, 0, 1}, {-0.8F, 0, 0.6F}, {0, 0, 1}};
  built.add_light({.kind = scene::Light::Kind::kSun, .direction = {0, 0, -1}});
  Renderer renderer(device);
  renderer.sync(built.scene, {});
  renderer.configure(looking_down_z(15), {8, 8});
  built.scene.nodes.edit(sheet).pose.scale.z = 5;
  renderer.sync(built.scene, {});
  EXPECT_NEAR(mean_red(pixels_after(device, renderer, 4)),
              mean_red(fresh_pixels(device, built.scene, {}, looking_down_z(15), {8, 8}, 4)), 1e-5F);
}

TEST_P(Sync, ASmallModelIsAppendedAndAnotherSceneReplacesAll) {
  SceneBuilder built;
  built.add(globe(40), matte(1));
  DeviceScene scene(device);
  scene.sync(built.scene, {});
  const auto stored = [&scene] { return scene.accelerator().geometry().host().faces.size(); };
  const std::size_t large = stored();
  const kernels::Accelerator* first = &scene.accelerator();
  const Id<scene::Node> sheet = built.add_sheet(2, 1, matte(1));
  built.add_copy(sheet, glm::mat4(2));
  built.add_copy({0}, glm::mat4(2));
  scene.sync(built.scene, {});
  EXPECT_EQ(&scene.accelerator(), first);
  EXPECT_EQ(stored(), large + 2);

  SceneBuilder other;
  other.add_sheet(0, 1, matte(1));
  scene.sync(other.scene, {});
  EXPECT_EQ(stored(), 2U);
}

TEST_P(Sync, NewVerticesOfTheSameFacesAreOnlyRefitted) {
  SceneBuilder built;
  const Id<scene::Node> ball = built.add(globe(8), matte(1));
  DeviceScene scene(device);
  const kernels::Accelerator* second = nullptr;
  std::size_t faces = 0;
  for (int step = 0; step < 5; ++step) {
    for (vec3& position : built.mesh(ball).positions) position *= 1.25F;
    scene.sync(built.scene, {});
    const kernels::Geometry& host = scene.accelerator().geometry().host();
    EXPECT_NEAR(host.blases.back().bounds.hi.y, scene.posed().bounds().hi.y, 1e-5F);
    if (step == 1) std::tie(second, faces) = std::pair(&scene.accelerator(), host.faces.size());
    if (step < 2) continue;
    EXPECT_TRUE(host.blases.back().deforms);
    EXPECT_EQ(&scene.accelerator(), second);
    EXPECT_EQ(host.faces.size(), faces);
  }
}

TEST_P(Sync, WhatKeepsMovingLeavesTheWorldsTreeIfThatIsAskedFor) {
  for (const bool asked : {false, true}) {
    SceneBuilder built;
    built.add_sheet(-2, 3, matte(1));
    const Id<scene::Node> ball = built.add(globe(8), matte(1));
    DeviceScene scene(device);
    scene.sync(built.scene, {});
    if (asked) scene.unbake_moved_objects();
    for (const float x : {1.0F, 2.0F}) {
      built.scene.nodes.edit(ball).pose.move.x = x;
      scene.sync(built.scene, {});
      const kernels::MirroredGeometry& geometry = scene.accelerator().geometry();
      EXPECT_EQ(geometry.has_masked_faces(), !asked);
      EXPECT_EQ(geometry.host().world.count == 2, asked);
    }
  }
}

TEST_P(Sync, AnObjectThatIsLitAndMovedIsSampledAsALight) {
  SceneBuilder built;
  built.add_sheet(0, 10, matte(0.5F));
  const Id<scene::Node> sheet = built.add_sheet(-1, 1, matte(0));
  Renderer renderer(device);
  renderer.sync(built.scene, {});
  renderer.configure(looking_down_z(), {8, 8});
  // So small that chance would never find it: area 4e-6, at a distance of 5, and both cosines 0.8.
  built.scene.nodes.edit(sheet).pose = {.move = {3, 0, 5}, .scale = {1e-3F, 1e-3F, 1}};
  for (const float radiance : {0.0F, 1e6F, 3e6F}) {
    built.material(sheet) = lamp(radiance);
    renderer.sync(built.scene, {});
    const float expected = 0.5F * kInvPi * radiance * 4e-6F * 0.64F / 25;
    EXPECT_NEAR(mean_red(pixels_after(device, renderer, 4)), expected, 0.01F * expected);
  }
}

TEST_P(Sync, ThousandsOfMovedLightsShineAsTheSphereThatTheyMakeUp) {
  SceneBuilder built;
  built.add_sheet(0, 10, matte(0.5F));
  kernels::Material glowing = lamp(1000);
  glowing.double_sided = false;
  const Id<scene::Node> bulb = built.add(globe(32), glowing);
  Renderer renderer(device);
  renderer.sync(built.scene, {});
  renderer.configure(looking_down_z(), {8, 8});
  built.scene.nodes.edit(bulb).pose = {.move = {3, 0, 4}, .scale = {0.1F, -0.1F, 0.1F}};
  renderer.sync(built.scene, {});
  const float expected = 0.5F * 1000 * sqr(0.1F / 5) * 0.8F;
  EXPECT_NEAR(mean_red(pixels_after(device, renderer, 64)), expected, 0.02F * expected);
}

TEST_P(Sync, AScaleOfZeroSquashesAnObjectOrLeavesNothingOfIt) {
  SceneBuilder built;
  const Id<scene::Node> a = built.add(globe(8), lamp(2), scale(glm::mat4(1), vec3(0)));
  const Id<scene::Node> b = built.add(globe(8), lamp(3));
  Renderer renderer(device);
  renderer.sync(built.scene, {});
  renderer.configure(looking_down_z(), {8, 8});
  const auto seen = [&](glm::dvec3 first, glm::dvec3 second) {
    built.scene.nodes.edit(a).local = scale(glm::dmat4(1), first);
    built.scene.nodes.edit(b).local = scale(glm::dmat4(1), second);
    renderer.sync(built.scene, {});
    return mean_red(pixels_after(device, renderer, 1));
  };
  EXPECT_NEAR(seen({0, 0, 0}, {1, 1, 0}), 3, 1e-4F);
  EXPECT_NEAR(seen({1, 1, 1}, {1, 1, 0}), 2, 1e-4F);
  EXPECT_EQ(seen({0, 0, 0}, {1, 0, 0}), 0);
  EXPECT_EQ(seen({1e300, 1, 1}, {0, 0, 0}), 0) << "beyond the range of floats";
}

TEST_P(Sync, PickingNamesTheNodeAndThePoint) {
  SceneBuilder built;
  const vec3 far_away(1000, 0, 0);
  const Id<scene::Node> wall = built.add(quad(far_away, {9, 0, 0}, {0, 9, 0}), matte(1));
  const Id<scene::Node> ball = built.add_sphere(far_away + vec3(0, 0, 1), 0.5F, matte(1));
  const Id<scene::Node> veil = built.add(quad(far_away + vec3(2, 0, 1), {0.5F, 0, 0}, {0, 9, 0}),
                                         {.alpha = 0.3F, .alpha_mode = kernels::AlphaMode::kBlend});
  const Id<scene::Node> culled =
      built.add(quad(far_away + vec3(0, 0, 3), {-9, 0, 0}, {0, 9, 0}), {.cull_back_faces = true});
  Settings settings = looking_down_z(90);
  settings.camera.eye += far_away;
  settings.camera.target = far_away;
  settings.camera.aperture = 1;
  settings.ground = {.mode = kernels::Ground::Mode::kMatte, .height = -3};
  Renderer renderer(device);
  renderer.sync(built.scene, {});
  renderer.configure(settings, {100, 100});

  const Renderer::Pick middle = renderer.pick({50, 50}).value();
  EXPECT_EQ(middle.node, ball);
  EXPECT_NEAR(middle.distance, 3.5F, 1e-4F);
  EXPECT_LT(distance(middle.position, far_away + vec3(0, 0, 1.5F)), 1e-3F);
  EXPECT_EQ(renderer.pick({10, 10})->node, wall);
  const Renderer::Pick ground = renderer.pick({50, 99}).value();
  EXPECT_FALSE(ground.node);
  EXPECT_NEAR(ground.position.y, -3, 0.01F);
  EXPECT_EQ(renderer.cast(settings.camera.eye, {0, 0, -2})->node, culled);
  EXPECT_NEAR(renderer.cast(settings.camera.eye, {0, 0, -2})->distance, 2, 1e-4F);
  EXPECT_FALSE(renderer.cast(settings.camera.eye, {0, 1, 0}));

  const std::vector<u32> ids = download(device, renderer.node_ids({20, 20}));
  for (int y = 0; y < 15; ++y) EXPECT_EQ(ids[20 * y + 15], veil.index) << "row " << y;
  EXPECT_EQ(ids[20 * 10 + 10], ball.index);
  EXPECT_EQ(ids[20 * 19], kNone);
}

TEST_P(Sync, TheCostOfARayCountsItsTestsAndFollowsEdits) {
  SceneBuilder built;
  const Id<scene::Node> node =
      built.add({.positions = {{-6, 0, 0}, {0, 0, 0}, {0, 6, 0}}, .triangles = {{0, 1, 2}}}, matte(0.5F));
  DeviceScene scene(device);
  const Buffer<vec2> costs(device, 64);
  const auto cost_at = [&](int x, int y) {
    scene.sync(built.scene, {});
    measure_traversal_cost(make_render_view(scene.view(), {.fov = 90}, {8, 8}, {}, {}), scene.accelerator(),
                           costs.view());
    return costs.download()[8 * y + x];
  };
  EXPECT_EQ(cost_at(1, 1), vec2(1, 1));
  EXPECT_EQ(cost_at(6, 1), vec2(1, 0));
  EXPECT_EQ(cost_at(1, 6), vec2(1, 0));

  built.scene.nodes.edit(node).pose.move.x = 6;
  // The flat tree's root, and the instance's subtree; its triangle.
  EXPECT_EQ(cost_at(6, 1), vec2(2, 1));
  EXPECT_EQ(cost_at(1, 1), vec2(1, 0));
}

}  // namespace
}  // namespace lucida::render
