// The light tree, against sums over all its lights.
#include "kernels/light/light_tree.h"

#include <gtest/gtest.h>

#include "tests/kernels/integrator/chi_square.h"

namespace lucida::kernels {
namespace {

/// Small panels that shine from one side or both, point lights and spots.
std::vector<LightExtent> scattered_lights(test::Random& random, u32 count) {
  std::vector<LightExtent> lights;
  for (u32 i = 0; i < count; ++i) {
    const vec3 p = random.cube();
    LightExtent light{i, {p, p}, random.direction(), 1, random.between(0.1F, 1), i % 5 == 0};
    if (i % 5 < 3) light.bounds.grow(p + 0.02F);
    if (i % 5 == 3) {
      light.cos_spread = -1;
      light.intensity *= LightExtent::kEveryWay;
    }
    if (i % 5 == 4) {
      light.cos_spread = random.between(0.5F, 0.99F);
      light.cos_emission = 0.9999F;
    }
    lights.push_back(light);
  }
  return lights;
}

/// If all of the light were at `from`.
float irradiance_from(const LightExtent& light, vec3 from, const Receiver& receiver) {
  const vec3 away = normalize(receiver.position - from);
  const float cosine = light.two_sided ? fabsf(dot(light.axis, away)) : dot(light.axis, away);
  const float leaving = light.cos_spread == 1 ? glm::max(cosine, 0.0F) : cosine > light.cos_spread ? 1 : 0;
  return light.intensity / (light.cos_spread == -1 ? LightExtent::kEveryWay : 1) * leaving *
         glm::max(-dot(receiver.normal, away), 0.0F) / length_squared(receiver.position - from);
}

TEST(LightTree, PicksLightsWithTheProbabilityThatItReports) {
  test::Random random(3);
  const std::vector<LightExtent> lights = scattered_lights(random, 300);
  const LightTree tree = build_light_tree(lights);
  const LightTreeView view{tree.nodes.data(), tree.trails.data()};
  for (const u32 hemisphere : {kNone, pack_direction(random.direction())}) {
    const Receiver receiver = Receiver::at({0.3F, 0.1F, -0.2F}, hemisphere);
    std::vector<double> observed(lights.size());
    for (int i = 0; i < 100000; ++i) {
      const LightChoice choice = view.sample(receiver, random.unit());
      if (choice.probability == 0) continue;
      ASSERT_EQ(choice.probability, view.probability(receiver, choice.light));
      ++observed[choice.light];
    }
    std::vector<double> expected(lights.size());
    for (const LightExtent& light : lights)
      expected[light.light] = 100000 * view.probability(receiver, light.light);
    EXPECT_LT(test::chi_square_excess(observed, expected), test::kChiSquareLimit);
  }
}

TEST(LightTree, CanPickEveryLightThatReachesTheReceiver) {
  test::Random random(4);
  for (const u32 count : {1U, 2U, 7U, 200U}) {
    const std::vector<LightExtent> lights = scattered_lights(random, count);
    const LightTree tree = build_light_tree(lights);
    const LightTreeView view{tree.nodes.data(), tree.trails.data()};
    for (int i = 0; i < 200; ++i) {
      const Receiver receiver{2.0F * random.cube(), random.direction()};
      for (const LightExtent& light : lights) {
        const vec3 from = mix(light.bounds.lo, light.bounds.hi, abs(random.cube()));
        ASSERT_TRUE(irradiance_from(light, from, receiver) == 0 ||
                    view.probability(receiver, light.light) > 0);
      }
    }
  }
}

TEST(LightTree, TheReceiversNormalLowersTheVariance) {
  test::Random random(5);
  const std::vector<LightExtent> lights = scattered_lights(random, 500);
  const LightTree tree = build_light_tree(lights);
  const LightTreeView view{tree.nodes.data(), tree.trails.data()};
  double log_gain = 0;
  for (int i = 0; i < 100; ++i) {
    const Receiver receiver{0.7F * random.cube(), random.direction()};
    const auto variance = [&](const Receiver& told) {
      double sum = 0;
      double moment = 0;
      for (const LightExtent& light : lights) {
        const float irradiance = irradiance_from(light, light.bounds.centre(), receiver);
        sum += irradiance;
        if (irradiance > 0) moment += sqr(irradiance) / view.probability(told, light.light);
      }
      return moment - sum * sum;
    };
    log_gain += std::log(variance({receiver.position}) / variance(receiver)) / 100;
  }
  EXPECT_GT(std::exp(log_gain), 1.7);
}

TEST(LightTree, HoldsLightsAtOnePointOrAtEveryScale) {
  for (const float ratio : {1.0F, 1.3F}) {
    std::vector<LightExtent> lights;
    for (u32 i = 0; i < 100; ++i) {
      const vec3 p(std::pow(ratio, -static_cast<float>(i)), 0, 0);
      lights.push_back({i, {p, p}, {0, 1, 0}, -1, 1, false});
    }
    const LightTree tree = build_light_tree(lights);
    float sum = 0;
    for (u32 i = 0; i < 100; ++i)
      sum += LightTreeView{tree.nodes.data(), tree.trails.data()}.probability({{0, 1, 0}}, i);
    EXPECT_NEAR(sum, 1, 1e-5F);
  }
}

}  // namespace
}  // namespace lucida::kernels
