// Handles, contours and framing against closed forms, through perspective and orthographic cameras.
#include <algorithm>
#include <functional>
#include <map>
#include <numbers>

#include <gtest/gtest.h>

#include "app/scene/pose.h"
#include "app/viewer/editor/geometry/contour.h"
#include "app/viewer/editor/geometry/handles.h"
#include "app/viewer/editor/geometry/placing.h"
#include "kernels/camera/lens.h"
#include "tests/support/random.h"

namespace lucida::viewer::edit {
namespace {

using enum Handle::Kind;

constexpr dvec2 kSize{400, 300};
constexpr double kHandle = 80;

class EitherCamera : public testing::TestWithParam<bool> {
 protected:
  /// From +Z, with 15 pixels to the unit at the origin.
  static Projection straight() { return {{.eye = {0, 0, 10}, .fov = 90, .orthographic = GetParam()}, kSize}; }

  static kernels::Camera any_camera(test::Random& random) {
    const vec3 target = 3.0F * random.cube();
    return {.eye = target + 12.0F * random.direction(),
            .target = target,
            .fov = random.between(20, 70),
            .orthographic = GetParam(),
            .shift = 0.3F * vec2(random.cube())};
  }

  /// Calls `check` for every handle of a kind, from many sides.
  static void for_handles(
      Handle::Kind kind,
      const std::function<void(const Projection&, const Handle&, dvec3, test::Random&)>& check) {
    test::Random random(kind == kRing ? 1 : 2);
    int count = 0;
    for (int i = 0; i < 60; ++i) {
      const Projection view(any_camera(random), kSize);
      const dvec3 centre = view.target() + dvec3(random.cube());
      const glm::dmat3 axes = scene::rotation_matrix(180.0F * random.cube());
      for (const Handle& handle :
           kind == kRing      ? rotate_handles(view, centre, kHandle)
           : kind == kStretch ? scale_handles(view, centre, kHandle, std::array{axes[0], axes[1], axes[2]})
                              : move_handles(view, centre, kHandle)) {
        if (handle.kind != kind) continue;
        check(view, handle, centre, random);
        ++count;
      }
    }
    EXPECT_GE(count, 60);
  }
};

INSTANTIATE_TEST_SUITE_P(Editor, EitherCamera, testing::Bool(),
                         [](const auto& test) { return test.param ? "orthographic" : "perspective"; });

TEST_P(EitherCamera, TheRenderersRaysLandInTheirPixels) {
  test::Random random(1);
  for (int i = 0; i < 200; ++i) {
    kernels::Camera camera = any_camera(random);
    camera.up = random.direction();
    if (i == 0) camera = {.eye = {0, 5, 0}, .orthographic = GetParam()};
    const auto pixel = static_cast<u32>(random.between(0, kSize.x * kSize.y));
    const Ray ray = kernels::Lens(camera, kSize, vec3(0)).ray(pixel, kernels::Sampler({}, pixel, 0));
    const Projection view(camera, kSize);
    const dvec2 seen = view.project(ray.origin + 7.0F * ray.direction).value();
    const dvec2 error = abs(seen - dvec2(kernels::pixel_position(pixel, kSize)) - 0.5);
    ASSERT_LT(std::max(error.x, error.y), 0.51);
    ASSERT_LT(distance(view.ray(seen).direction, dvec3(ray.direction)), 1e-5);
    ASSERT_LT(distance(view.ray(seen).origin, dvec3(ray.origin)), 1e-4);
  }
}

TEST_P(EitherCamera, AnArrowKeepsItsGrabbedPointUnderThePointer) {
  for_handles(kArrow, [](const Projection& view, const Handle& handle, dvec3 centre, test::Random& random) {
    const double wanted = random.between(-3, 3);
    const dvec2 from = view.project(centre + handle.direction).value();
    const dvec2 to = view.project(centre + (1 + wanted) * handle.direction).value();
    Drag drag(view, handle, centre, kHandle, from);
    // Straying from the line changes nothing.
    drag.move_to(to + 30.0 * normalize(dvec2(from.y - to.y, to.x - from.x)));
    EXPECT_LT(distance(drag.offset(), wanted * handle.direction), 1e-6);
  });
}

TEST_P(EitherCamera, APlaneAndTheMiddleDoSoToo) {
  for (const Handle::Kind kind : {kPlane, kFree}) {
    for_handles(kind, [](const Projection& view, const Handle& handle, dvec3 centre, test::Random& random) {
      const auto [u, v] = perpendiculars(handle.direction);
      const dvec3 wanted = double{random.between(-3, 3)} * u + double{random.between(-3, 3)} * v;
      Drag drag(view, handle, centre, kHandle, view.project(centre + 0.5 * u).value());
      drag.move_to(view.project(centre + 0.5 * u + wanted).value());
      EXPECT_LT(distance(drag.offset(), wanted), 1e-6);
    });
  }
}

TEST_P(EitherCamera, ARingCountsWholeTurns) {
  for_handles(kRing, [](const Projection& view, const Handle& handle, dvec3 centre, test::Random& random) {
    if (std::abs(dot(view.sight(centre), handle.direction)) < 0.2) return;
    const double wanted = random.between(-700, 700);
    const auto pointer = [&](double degrees) {
      return view
          .project(centre +
                   scene::rotation_about(handle.direction, degrees) * perpendiculars(handle.direction)[0])
          .value();
    };
    Drag drag(view, handle, centre, kHandle, pointer(0));
    for (int step = 1; step <= 10; ++step) drag.move_to(pointer(wanted * step / 10));
    EXPECT_NEAR(drag.degrees(), wanted, 1e-5);
    drag.move_to(pointer(wanted), true);
    EXPECT_EQ(drag.degrees(), 15 * std::round(wanted / 15));
  });
}

TEST_P(EitherCamera, ARingSeenEdgeOnRollsLikeAWheel) {
  Drag drag(straight(), {kRing, 1, {0, 1, 0}}, dvec3(0), kHandle, {200, 150});
  drag.move_to({200 + length(drag.spoke()) * 15, 170});
  EXPECT_NEAR(drag.degrees(), 180 / std::numbers::pi, 1e-9);
}

TEST_P(EitherCamera, AStretchIsTheRatioOfDistancesFromTheCentre) {
  for_handles(kStretch, [](const Projection& view, const Handle& handle, dvec3 centre, test::Random& random) {
    const double wanted = random.between(0.1F, 4);
    Drag drag(view, handle, centre, kHandle, view.project(centre + handle.direction).value());
    drag.move_to(view.project(centre + wanted * handle.direction).value());
    EXPECT_NEAR(drag.factor(), wanted, 1e-6);
    drag.move_to(view.project(centre - handle.direction).value());
    EXPECT_GT(drag.factor(), 0);
  });
}

TEST(Handles, APointerBeyondTheHorizonChangesNothing) {
  const Projection view({.eye = {3, 4, 10}}, kSize);
  for (const Handle& handle : {Handle{kPlane, 1, {0, 1, 0}}, Handle{kArrow, 2, {0, 0, 1}}}) {
    Drag drag(view, handle, dvec3(0), kHandle, {200, 150});
    drag.move_to(view.project({0, 0, -5}).value());
    drag.move_to({200, -900});
    EXPECT_LT(distance(drag.offset(), dvec3(0, 0, -5)), 1e-6);
  }
}

TEST_P(EitherCamera, HandlesKeepTheirSizeAndThoseSeenEndOnAreLeftOut) {
  const std::vector<Handle> handles = move_handles(straight(), {0, 0, -20}, kHandle);
  const auto under = [&](dvec2 offset) {
    const std::optional<std::size_t> found = handle_at(handles, 0.5 * kSize + offset, 8);
    return found ? std::pair(handles[*found].kind, handles[*found].axis) : std::pair(kGrow, -1);
  };
  EXPECT_EQ(handles.size(), 4U);
  EXPECT_EQ(under({kHandle, 5}), std::pair(kArrow, 0));
  EXPECT_EQ(under({-5, -kHandle}), std::pair(kArrow, 1));
  EXPECT_EQ(under({32, -32}), std::pair(kPlane, 2));
  EXPECT_EQ(under({3, 3}), std::pair(kFree, -1));
  EXPECT_EQ(under({kHandle + 9, 0}).first, kGrow);
  EXPECT_TRUE(move_handles(straight(), {0, 0, 11}, kHandle).empty());
}

TEST(Contour, IsClosedAndHasJustTheInsidePixelsInside) {
  test::Random random(6);
  for (int trial = 0; trial < 30; ++trial) {
    const ivec2 size(random.between(1, 14), random.between(1, 10));
    std::vector<u32> ids(pixel_count(size));
    for (std::size_t i = 0; i < ids.size(); ++i)
      ids[i] = i > 0 && random.between(0, 1) < 0.6F ? ids[i - 1] : static_cast<u32>(random.between(0, 4)) - 1;
    const auto inside = [](u32 node) { return node == 0 || node == 2; };
    const std::vector<Segment> segments = contour(NodeLayer(size, ids), inside);

    std::map<std::pair<float, float>, int> ends;
    for (const Segment& segment : segments) {
      for (const vec2 end : segment) ++ends[{end.x, end.y}];
    }
    for (const auto& [end, count] : ends) ASSERT_EQ(count, 2);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      // A ray to the left from just off the pixel's centre crosses an odd number of them.
      const vec2 from = vec2(i % size.x, i / size.x) + vec2(0.5F, 0.51F);
      const auto crossings = std::ranges::count_if(segments, [from](const Segment& line) {
        return (line[0].y < from.y) != (line[1].y < from.y) && line[0].x + line[1].x < 2 * from.x;
      });
      ASSERT_EQ(crossings % 2 == 1, inside(ids[i]));
    }
  }
}

TEST_P(EitherCamera, FramingFillsMostOfThePicture) {
  test::Random random(7);
  for (int i = 0; i < 50; ++i) {
    const vec3 half = 2.0F + random.cube();
    const vec3 centre = 50.0F * random.cube();
    const Projection before(any_camera(random), kSize);
    const Projection view(framing({.eye = before.target() - before.forward(),
                                   .target = before.target(),
                                   .orthographic = GetParam()},
                                  kSize, {centre - half, centre + half}),
                          kSize);
    EXPECT_LT(distance(view.forward(), before.forward()), 1e-4);
    double reach = 0;
    for (int c = 0; c < 8; ++c) {
      const dvec2 corner =
          abs(view.project(centre + glm::mix(-half, half, glm::bvec3(c & 1, c & 2, c & 4))).value() / kSize -
              0.5);
      reach = std::max({reach, corner.x, corner.y});
    }
    EXPECT_NEAR(reach, 0.4, 1e-3);
  }
}

TEST_P(EitherCamera, ANewLightSuitsASceneOfAnySize) {
  for (const float size : {1e-3F, 1.0F, 1e4F}) {
    const Projection view({.eye = {0, 0, 4 * size}, .orthographic = GetParam()}, kSize);
    const scene::Light open_air = suggested_light(scene::Light::Kind::kSoft, 0, view, 4 * size, {},
                                                  [](const Line&) { return kInfinity; });
    EXPECT_NEAR(open_air.intensity / length_squared(open_air.position), 2.5, 1e-3);
    EXPECT_GT(open_air.position.z, size);
    EXPECT_LT(view.project(open_air.position - dvec3(0, open_air.radius, 0)).value().y, 0);

    const auto to_ceiling = [size](const Line& ray) { return (size - ray.origin.y) / ray.direction.y; };
    const scene::Light indoors =
        suggested_light(scene::Light::Kind::kSoft, 0, view, 4 * size, {}, to_ceiling);
    EXPECT_LT(indoors.position.y + indoors.radius, size);
    EXPECT_NEAR(indoors.intensity / length_squared(indoors.position), 2.5, 1e-3);
  }
}

TEST(Placing, AHighlightsLightIsWhereTheSurfaceMirrorsTheEye) {
  const scene::Light light{.kind = scene::Light::Kind::kRectangle, .position = {1, 12, 3}, .intensity = 100};
  const dvec3 point(1, 2, 3);
  const dvec3 sight = normalize(dvec3(1, -1, 0));
  for (const double wall : {1e9, 5.0}) {
    const scene::Light placed =
        highlighting(light, sight, point, {0, 1, 0}, [wall](const Line&) { return wall; });
    const double gap = distance(dvec3(placed.position), point);
    EXPECT_LT(distance(dvec3(placed.position), point + gap * normalize(dvec3(1, 1, 0))), 1e-5);
    EXPECT_LT(distance(placed.direction, normalize(vec3(-1, -1, 0))), 1e-6F);
    EXPECT_LT(gap, std::min(wall, 10.001));
    EXPECT_NEAR(placed.intensity / (gap * gap), 1, 1e-5);
    EXPECT_NEAR(placed.width / gap, 0.1, 1e-6);
  }
}

}  // namespace
}  // namespace lucida::viewer::edit
