// A walker among boxes, which a slab test finds.
#include "app/viewer/session/walking.h"

#include <gtest/gtest.h>

#include "kernels/core/bounds.h"
#include "tests/support/random.h"

namespace lucida::viewer {
namespace {

/// In metres: a floor at 0, and walls round the square from -5 to 5.
class Walking : public testing::Test {
 protected:
  std::optional<Obstacle> nearest(vec3 origin, vec3 direction) const {
    std::optional<Obstacle> found;
    for (const Bounds& box : boxes) {
      Obstacle entry{-kInfinity};
      float leave = kInfinity;
      for (int axis = 0; axis < 3; ++axis) {
        const float a = (box.lo[axis] - origin[axis]) / direction[axis];
        const float b = (box.hi[axis] - origin[axis]) / direction[axis];
        leave = std::min(leave, std::max(a, b));
        if (!(std::min(a, b) > entry.distance)) continue;
        entry = {std::min(a, b)};
        entry.normal[axis] = direction[axis] > 0 ? -1 : 1;
      }
      if (entry.distance >= 0 && entry.distance <= leave && (!found || entry.distance < found->distance))
        found = entry;
    }
    return found;
  }

  vec3 walk(vec3 from, vec3 by, int frames = 100) const {
    Walker walker{from};
    for (int i = 0; i < frames; ++i) walker = walked(walker, by / static_cast<float>(frames), find);
    return walker.feet;
  }

  std::vector<Bounds> boxes = {{{-6, -1, -6}, {6, 0, 6}},
                               {{5, 0, -6}, {6, 9, 6}},
                               {{-6, 0, -6}, {-5, 9, 6}},
                               {{-6, 0, 5}, {6, 9, 6}},
                               {{-6, 0, -6}, {6, 9, -5}}};
  const ObstacleFinder find = [this](vec3 origin, vec3 direction) { return nearest(origin, direction); };
};

TEST_F(Walking, StandsOnTheFloorAndStoopsUnderALowCeiling) {
  EXPECT_EQ(standing_under({1, 7, 2}, 1.65F, -1, find).feet, vec3(1, 0, 2));
  EXPECT_EQ(standing_under({1, 7, 2}, 1.65F, -1, find).height, 1.65F);
  EXPECT_EQ(standing_under({20, 7, 2}, 1.65F, -1, find).feet.y, -1);
  boxes.push_back({{-5, 1, -5}, {5, 2, 5}});
  EXPECT_FLOAT_EQ(standing_under({0, 0.5F, 0}, 1.65F, -1, find).height, 0.9F);
}

TEST_F(Walking, StopsShortOfAWallAndSlidesAlongIt) {
  EXPECT_LT(distance(walk({}, {3, 0, 1}), vec3(3, 0, 1)), 1e-4F);
  EXPECT_LT(distance(walk({}, {9, 0, 0}), vec3(4.8F, 0, 0)), 0.01F);
  EXPECT_LT(distance(walk({}, {9, 0, 3}), vec3(4.8F, 0, 3)), 0.01F);
}

TEST_F(Walking, ClimbsAndDescendsStairsWithOrWithoutRisers) {
  const std::vector<Bounds> room = boxes;
  for (const float thickness : {0.03F, 0.2F}) {
    boxes = room;
    for (float step = 1; step <= 10; ++step)  // NOLINT(bugprone-float-loop-counter): whole numbers
      boxes.push_back({{0.22F * step, 0.2F * step - thickness, -1},
                       {step < 10 ? 0.22F * step + 0.2F : 5, 0.2F * step, 1}});
    for (const int frames : {8, 200}) {
      EXPECT_LT(distance(walk({-1, 0, 0}, {4, 0, 0}, frames), vec3(3, 2, 0)), 1e-3F)
          << thickness << " " << frames;
      EXPECT_LT(distance(walk({3, 2, 0}, {-4, 0, 0}, frames), vec3(-1, 0, 0)), 1e-3F)
          << thickness << " " << frames;
    }
  }
}

TEST(WalkingUphill, ARampIsAFloorUntilItIsSteep) {
  for (const float slope : {0.2F, 0.8F, 2.0F}) {
    // The plane y = slope * x.
    const vec3 normal = normalize(vec3(-slope, 1, 0));
    const ObstacleFinder ramp = [normal](vec3 origin, vec3 direction) {
      const float distance = -dot(origin, normal) / dot(direction, normal);
      return distance > 0 && distance < 100 ? std::optional(Obstacle{distance, normal}) : std::nullopt;
    };
    Walker walker;
    for (int i = 0; i < 100; ++i) walker = walked(walker, {0.03F, 0, 0}, ramp);
    EXPECT_NEAR(walker.feet.x, slope < 1 ? 3 : 0, 0.1F) << slope;
    EXPECT_NEAR(walker.feet.y, slope * walker.feet.x, 0.14F) << slope;
  }
}

TEST_F(Walking, FurnitureIsInTheWayButADoorIsNot) {
  boxes.push_back({{1, 0.72F, -1}, {2, 0.75F, 1}});  // a table top
  boxes.push_back({{-2, 0, -1}, {-1, 0.4F, 1}});     // a footstool
  boxes.push_back({{-5, 0, 2}, {-0.4F, 3, 2.1F}});
  boxes.push_back({{0.4F, 0, 2}, {5, 3, 2.1F}});
  boxes.push_back({{-1, 2, 2}, {1, 3, 2.1F}});
  EXPECT_NEAR(walk({}, {4, 0, 0}).x, 0.85F, 0.1F);
  EXPECT_NEAR(walk({}, {-4, 0, 0}).x, -0.9F, 0.1F);
  EXPECT_NEAR(walk({}, {0, 0, 4}).z, 4, 1e-3F);
}

TEST_F(Walking, NoWanderLeavesTheRoom) {
  test::Random random(1);
  Walker walker;
  for (int leg = 0; leg < 100; ++leg) {
    const vec3 stride = random.between(0, 1.5F) * random.direction() * vec3(1, 0, 1);
    for (int i = 0; i < 20; ++i) walker = walked(walker, stride, find);
    ASSERT_LT(max_component(abs(walker.feet)), 4.99F) << leg;
    ASSERT_NEAR(walker.feet.y, 0, 1e-4F);
  }
}

}  // namespace
}  // namespace lucida::viewer
