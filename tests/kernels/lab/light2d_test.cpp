// The 2D light simulator against closed forms, and against its slow reference on random scenes.
#include <random>

#include "kernels/lab/light2d/reference.h"
#include "kernels/lab/light2d/tracer.h"
#include "tests/support/devices.h"

namespace lucida::lab::light2d {
namespace {

LUCIDA_DEVICE_SUITE(Light2d);

constexpr Material kLamp{.kind = Kind::kEmitter};

Shape circle(vec2 position, float radius, Material material, Join join = Join::kNone) {
  return {.join = join, .position = position, .size = vec2(radius), .material = material};
}

Shape box(vec2 position, vec2 size, Material material, Join join = Join::kNone) {
  return {.form = Form::kBox, .join = join, .position = position, .size = size, .material = material};
}

std::vector<vec4> render(const Device& device, const Scene& scene, const Settings& settings, int samples) {
  Tracer tracer(device);
  tracer.reset(scene, settings);
  tracer.add_samples(samples);
  return download(device, tracer.picture());
}

/// The mean radiance at the origin is `expected`, by every way of splitting.
void expect_at_origin(const Device& device, const Scene& scene, vec3 expected, int depth = 12) {
  for (const Split split : {Split::kLevels, Split::kTree, Split::kRandom}) {
    const Settings settings{.sampling = {ivec2(1), false}, .depth = depth, .split = split};
    const vec3 found = render(device, scene, settings, 1 << 14)[0];
    const float tolerance = split == Split::kRandom ? 8e-3F : 5e-4F;
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(found[c], expected[c], tolerance) << static_cast<int>(split);
  }
}

/// The share of all directions that lie within an angle to either side of one.
vec3 share(float half_angle) { return vec3(half_angle / kPi); }

TEST_P(Light2d, EachFormGivesTheAngleThatItSubtends) {
  expect_at_origin(device, {vec3(0.25F), {}}, vec3(0.25F));
  expect_at_origin(device, {.shapes = {circle({0.6F, 0.8F}, 0.3F, kLamp)}}, share(std::asin(0.3F)));
  expect_at_origin(device, {.shapes = {box({1, 0}, {0.5F, 0.2F}, kLamp)}}, share(std::atan(0.4F)));
  const Shape diamond{
      .form = Form::kPolygon, .position = {1, 0}, .size = {0.1F, 0.5F}, .sides = 4, .material = kLamp};
  expect_at_origin(device, {.shapes = {diamond}}, share(std::atan(0.5F)));
  const Shape upright{
      .form = Form::kCapsule, .position = {1, 0}, .size = {1, 0.2F}, .angle = 90, .material = kLamp};
  expect_at_origin(device, {.shapes = {upright}}, share(kPi / 4 + std::asin(0.2F / std::sqrt(2.0F))));
}

TEST_P(Light2d, JoinsAddKeepAndRemove) {
  const Shape wall = box({1.5F, 0}, {0.5F, 1}, kLamp);
  const auto with = [&](Shape other) { return Scene{.shapes = {wall, other}}; };
  expect_at_origin(device, with(box({-1.5F, 0}, {0.5F, 1}, {}, Join::kUnion)), share(kPi / 2));
  expect_at_origin(device, with(box({0, 0}, {9, 0.5F}, {}, Join::kIntersection)), share(std::atan(0.5F)));
  expect_at_origin(device, with(box({0, 0}, {9, 0.5F}, {}, Join::kDifference)),
                   share(kPi / 4 - std::atan(0.25F)));
}

TEST_P(Light2d, ANarrowEmitterShinesOnlyAlongItsAxis) {
  Shape beam = box({-1, 0}, {0.1F, 5}, {.kind = Kind::kEmitter, .spread = 10});
  expect_at_origin(device, {.shapes = {beam}}, share(kPi / 18));
  beam.angle = 180;
  expect_at_origin(device, {.shapes = {beam}}, vec3(0));
}

TEST_P(Light2d, AMirrorAddsTheImageOfALampIfTheDepthAllows) {
  const vec3 tint(0.9F, 0.5F, 0.1F);
  const Scene scene{.shapes = {circle({1, 0}, 0.2F, kLamp), box({0, -2}, {50, 1}, {Kind::kMirror, tint})}};
  const vec3 direct = share(std::asin(0.2F));
  expect_at_origin(device, scene, direct, 0);
  expect_at_origin(device, scene, direct + tint * share(std::asin(0.2F / std::sqrt(5.0F))), 1);
}

TEST_P(Light2d, TheCentreOfAGlassDiscSumsFresnelAndBeerLambertAsASeries) {
  const vec3 color(0.9F, 0.5F, 0.1F);
  const Scene scene{vec3(0.5F), {circle({0, 0}, 0.5F, {.color = color, .strength = 2, .ior = 2})}};
  const float reflectance = 1.0F / 9;  // ((n - 1) / (n + 1))^2; each radius lets `color` through
  expect_at_origin(device, scene,
                   0.5F * 2 * (1 - reflectance) * color / (1.0F - reflectance * color * color));
}

TEST_P(Light2d, ClearGlassVanishesUnderAnEvenSky) {
  expect_at_origin(device, {vec3(1), {circle({0.7F, 0}, 0.5F, {.dispersion = 0.1F})}}, vec3(1), 16);
}

TEST_P(Light2d, AbuttingPartsHaveNoSeamAndALaterObjectFillsAnEarlierOne) {
  const Material glass{.color = vec3(0.5F)};
  const Settings settings{.sampling = {ivec2(8)}};
  const auto expect_same = [&](const std::vector<Shape>& a, const std::vector<Shape>& b) {
    const std::vector<vec4> first = render(device, {vec3(1), a}, settings, 256);
    const std::vector<vec4> second = render(device, {vec3(1), b}, settings, 256);
    for (std::size_t i = 0; i < first.size(); ++i) ASSERT_NEAR(first[i].x, second[i].x, 0.01);
  };
  const Shape whole = box({0, 0}, {0.6F, 0.4F}, glass);
  expect_same({whole},
              {box({-0.3F, 0}, {0.3F, 0.4F}, glass), box({0.3F, 0}, {0.3F, 0.4F}, {}, Join::kUnion)});
  expect_same({whole}, {circle({0, 0}, 0.2F, kLamp), whole});
  expect_same({whole, circle({0, 0}, 0.2F, {}, Join::kDifference)},
              {whole, circle({0, 0}, 0.2F, {.ior = 1})});
}

TEST(Light2dOptics, FresnelAndCauchyGiveTextbookValues) {
  EXPECT_NEAR(fresnel(1, 1, 1 / 1.5F), 0.04, 1e-6);
  const float brewster = std::atan(1.5F);
  EXPECT_NEAR(fresnel(std::cos(brewster), std::sin(brewster), 1 / 1.5F), sqr(1.25F / 3.25F) / 2, 1e-6);
  // Schott N-BK7 at its F and C lines, and at 404.7 nm.
  EXPECT_NEAR(index_at(1.5168F, 0.00805F, (486.1F - 400) / 300), 1.52238, 2e-4);
  EXPECT_NEAR(index_at(1.5168F, 0.00805F, (656.3F - 400) / 300), 1.51432, 2e-4);
  EXPECT_NEAR(index_at(1.5168F, 0.00805F, (404.7F - 400) / 300), 1.53024, 4e-4);
}

Scene random_scene(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](float low, float high) { return glm::mix(low, high, unit_float(random())); };
  Scene scene{.ambient = vec3(0.3F)};
  for (int i = 0; i < 7; ++i) {
    Shape& shape = scene.shapes.emplace_back();
    shape.form = static_cast<Form>(random() % 4);
    shape.join = i % 3 == 0 ? Join::kNone : static_cast<Join>(random() % 4);
    shape.position = {between(-0.7F, 0.7F), between(-0.7F, 0.7F)};
    shape.size = {between(0.1F, 0.6F), between(0.1F, 0.4F)};
    shape.angle = between(-180, 180);
    shape.sides = 3 + static_cast<int>(random() % 6);
    shape.material = {static_cast<Kind>(std::min<u32>(random() % 5, 2)),
                      {between(0.2F, 1), between(0.2F, 1), between(0.2F, 1)},
                      between(0.5F, 2),
                      between(30, 180),
                      between(1.1F, 2),
                      i % 2 == 0 ? 0 : 0.1F};
  }
  return scene;
}

TEST_P(Light2d, TheTreeMatchesPlainRecursionOnRandomScenes) {
  const Settings settings{.sampling = {{9, 7}, true, 3}, .depth = 4};
  for (unsigned seed = 0; seed < 25; ++seed) {
    const Scene scene = random_scene(seed);
    const Reference reference(scene);
    const std::vector<vec4> picture = render(device, scene, settings, 32);
    double error = 0;
    for (u32 pixel = 0; pixel < picture.size(); ++pixel) {
      error += average(abs(vec3(picture[pixel]) - reference.pixel(settings.sampling, pixel, 32, 4)));
    }
    EXPECT_LT(error / picture.size(), 1e-3) << "seed " << seed;
  }
}

TEST_P(Light2d, BothTreesAgreeWhereNearlyEveryRaySplits) {
  Scene scene{.ambient = vec3(1)};
  for (int ring = 0; ring < 6; ++ring) {
    scene.shapes.push_back(circle({0, 0}, 50.0F - ring, {.ior = ring % 2 == 0 ? 2.0F : 1.2F}));
  }
  Tracer tracer(device);
  std::vector<vec4> pictures[2];
  for (const Split split : {Split::kLevels, Split::kTree}) {
    tracer.reset(scene, {.sampling = {{11, 3}}, .depth = 10, .split = split});
    tracer.add_samples(3);
    EXPECT_GT(tracer.rays(), 99U * 1000);
    pictures[static_cast<int>(split)] = download(device, tracer.picture());
  }
  for (std::size_t i = 0; i < pictures[0].size(); ++i) EXPECT_NEAR(pictures[0][i].x, pictures[1][i].x, 1e-4);
}

TEST_P(Light2d, RandomChoiceConvergesToTheTree) {
  const Scene scene = random_scene(2);
  const std::vector<vec4> tree = render(device, scene, {.sampling = {ivec2(6)}}, 4096);
  const std::vector<vec4> random =
      render(device, scene, {.sampling = {ivec2(6)}, .split = Split::kRandom}, 4096);
  for (std::size_t i = 0; i < tree.size(); ++i) EXPECT_NEAR(average(random[i]), average(tree[i]), 0.02);
}

TEST_P(Light2d, NeitherQueueMemoryNorBatchingChangesThePicture) {
  const Scene scene = random_scene(5);
  for (const Split split : {Split::kLevels, Split::kTree, Split::kRandom}) {
    Settings settings{.sampling = {{13, 5}}, .split = split};
    const std::vector<vec4> at_once = render(device, scene, settings, 12);
    settings.queue_bytes = 20'000;
    Tracer tracer(device);
    tracer.reset(scene, settings);
    for (const int count : {1, 4, 7}) tracer.add_samples(count);
    EXPECT_LE(tracer.queue_bytes(), settings.queue_bytes);
    const std::vector<vec4> in_steps = download(device, tracer.picture());
    for (std::size_t i = 0; i < at_once.size(); ++i) ASSERT_LT(distance(in_steps[i], at_once[i]), 1e-5);
  }
}

}  // namespace
}  // namespace lucida::lab::light2d
