// The photon map and the aim, against brute force.
#include <gtest/gtest.h>

#include "kernels/photon/aim_planning.h"
#include "kernels/photon/photon_aim.h"
#include "kernels/photon/photon_map.h"
#include "tests/support/random.h"

namespace lucida::kernels {
namespace {

using test::Random;

TEST(PhotonMap, AnEvenlyLitPlaneGivesItsIrradianceAtAnyTilt) {
  Random random(1);
  for (const vec3 normal :
       {vec3(0, 0, 1), normalize(vec3(1, 1, 0)), normalize(vec3(1)), random.direction()}) {
    constexpr int kPasses = 3000;
    constexpr int kPhotons = 400;
    const Frame plane = Frame::around(normal);
    double sum = 0;
    for (int pass = 0; pass < kPasses; ++pass) {
      std::vector<u32> keys(512);
      std::vector<PhotonCell> cells(512);
      const PhotonMap map{keys.data(),
                          cells.data(),
                          511,
                          1e-6F,
                          {.frame = Frame::around({0, 0, 1}),
                           .shift = random.cube(),
                           .scale = random.between(1, 2),
                           .least = vec2(0.4F)}};
      for (int i = 0; i < kPhotons; ++i) {
        const vec3 p = plane.to_world({2.0F * random.square() - 1.0F, 0});
        map.deposit(map.grid.voxel(p, normal), vec3(4.0F / kPhotons), normal, 1, random.unit());
      }
      sum += map.gather(vec3(0), normal).flux.x;
      ASSERT_EQ(map.gather(vec3(0), -normal).events, 0);
    }
    EXPECT_NEAR(sum / kPasses, 1, 0.025);
  }
}

TEST(PhotonMap, APhotonSpeaksForItsVoxelAsOftenAsItsShareOfTheFlux) {
  Random random(2);
  const vec3 up(0, 0, 1);
  int strong = 0;
  for (int pass = 0; pass < 10000; ++pass) {
    std::vector<u32> keys(2);
    std::vector<PhotonCell> cells(2);
    const PhotonMap map{keys.data(), cells.data(), 1, 1e-6F, {.least = vec2(1)}};
    for (const int events : {1, 3})
      map.deposit(map.grid.voxel({}, up), vec3(static_cast<float>(events)), up, events, random.unit());
    strong += map.gather({}, up).events == 3 ? 1 : 0;
  }
  EXPECT_NEAR(strong, 7500, 150);
}

TEST(PhotonAim, ItsDensityIsThatOfItsSamplesWhereTargetsOverlap) {
  Random random(3);
  // The second lies within the first, from wherever it is seen.
  const std::vector<vec4> targets{{0, 0, 0, 1}, {0.3F, 0.2F, 0, 0.4F}};
  std::vector<double> worth(targets.size() * 16);
  for (double& bin : worth) bin = random.unit();
  const std::vector<float> cumulative = cumulative_probabilities(worth, 4);
  const PhotonAim aim{
      .sources = 1, .targets = {targets.data(), 2}, .side = 4, .cumulative = cumulative.data()};
  for (const auto& [site, measure] : {std::pair(EmissionSite{.distant = true}, kPi),
                                      {EmissionSite{.point = {0, 2, 0}}, 2 * kPi * (1 - std::sqrt(0.75F))},
                                      {EmissionSite{.point = {0, -0.9F, 0}}, 4 * kPi}}) {
    constexpr int kSamples = 40000;
    double sum = 0;
    for (int i = 0; i < kSamples; ++i) {
      EmissionSite from = site;
      vec3 direction = normalize(vec3(1, -2, 3));
      aim.sample(aim.choose_bin(random.unit()), random.square(), from, direction);
      if (const float density = aim.density(from, direction); density > 0) sum += 1 / density;
    }
    EXPECT_NEAR(sum / kSamples / measure, 1, 0.02);
  }
}

TEST(PhotonAim, AFewTargetsHoldEveryCaster) {
  Random random(4);
  for (const int count : {1, 5, 40, 1000}) {
    std::vector<Bounds> casters;
    for (int i = 0; i < count; ++i) {
      const vec3 corner = 20.0F * random.cube();
      casters.push_back({corner, corner + abs(random.cube()) * std::exp(random.between(-4, 2))});
    }
    const std::vector<vec4> targets = choose_targets(casters, random.cube());
    EXPECT_LE(targets.size(), 16U);
    for (const Bounds& box : casters) {
      const vec3 p = glm::mix(box.lo, box.hi, abs(random.cube()));
      EXPECT_TRUE(std::ranges::any_of(targets, [p](vec4 t) { return distance(p, vec3(t)) <= t.w; }));
    }
  }
}

}  // namespace
}  // namespace lucida::kernels
