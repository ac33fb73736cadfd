// Picking, handles and outlines against closed forms, through perspective and orthographic cameras.
#include <algorithm>
#include <functional>
#include <numbers>

#include <glm/ext/matrix_transform.hpp>
#include <gtest/gtest.h>

#include "app/project/pose.h"
#include "app/viewer/editor/geometry/handles.h"
#include "app/viewer/editor/geometry/placing.h"
#include "app/viewer/editor/geometry/silhouette.h"
#include "kernels/camera/lens.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

namespace lucida::edit {
namespace {

using enum Handle::Kind;

constexpr dvec2 kSize{400, 300};
constexpr double kHandle = 80;

Scene scene_of(Mesh mesh, const std::vector<glm::mat4>& transforms) {
  Scene scene;
  scene.meshes = {std::move(mesh)};
  scene.materials = {{}};
  for (const glm::mat4& transform : transforms) scene.instances.push_back({.transform = transform});
  return scene;
}

Mesh square() { return test::quad(vec3(0), {1, 0, 0}, {0, 1, 0}); }
glm::mat4 at(vec3 position, vec3 scale = vec3(1)) {
  return glm::scale(glm::translate(glm::mat4(1), position), scale);
}

int area(const std::vector<Run>& runs) {
  int pixels = 0;
  for (const Run& run : runs) pixels += run.end - run.begin;
  return pixels;
}

class EitherCamera : public testing::TestWithParam<bool> {
 protected:
  /// From +Z, with 15 pixels to the unit at the origin.
  static Projection straight() { return {{.eye = {0, 0, 10}, .fov = 90, .orthographic = GetParam()}, kSize}; }

  static Camera any_camera(test::Random& random) {
    const vec3 target = 3.0F * random.cube();
    return {.eye = target + 12.0F * random.direction(),
            .target = target,
            .fov = random.between(20, 70),
            .orthographic = GetParam()};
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
      const glm::dmat3 axes = rotation_matrix(180.0F * random.cube());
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
    Camera camera = any_camera(random);
    camera.up = random.direction();
    if (i == 0) camera = {.eye = {0, 5, 0}, .orthographic = GetParam()};
    const auto pixel = static_cast<u32>(random.between(0, kSize.x * kSize.y));
    const Ray ray = Lens(camera, kSize, vec3(0)).ray(pixel, Sampler({}, pixel, 0));
    const Projection view(camera, kSize);
    const dvec2 seen = view.project(ray.origin + 7.0F * ray.direction).value();
    const dvec2 error = abs(seen - dvec2(pixel_position(pixel, kSize)) - 0.5);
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
          .project(centre + rotation_about(handle.direction, degrees) * perpendiculars(handle.direction)[0])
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

TEST(Picker, FindsTheNearestOfManyEllipsoids) {
  test::Random random(4);
  std::vector<glm::mat4> transforms;
  transforms.reserve(12);
  for (int i = 0; i < 12; ++i)
    transforms.push_back(at(4.0F * random.cube(), vec3(1.2F) + 0.7F * random.cube()) *
                         at(vec3(0), {i % 2 == 0 ? 1 : -1, 1, 1}));
  Scene scene = scene_of(test::globe(24), transforms);
  scene.materials[0].cull_back_faces = true;
  const Picker picker(scene);
  int hits = 0;
  for (int i = 0; i < 100; ++i) {
    const dvec3 origin = 20.0F * random.direction();
    const Line ray{origin, normalize(dvec3(3.0F * random.cube()) - origin)};
    double nearest = kInfinity;
    bool grazes = false;
    for (const glm::mat4& transform : transforms) {
      const glm::dmat4 inward = inverse(glm::dmat4(transform));
      const dvec3 o = inward * glm::dvec4(ray.origin, 1);
      const dvec3 d = inward * glm::dvec4(ray.direction, 0);
      const double depth = 1 - (dot(o, o) - dot(o, d) * dot(o, d) / dot(d, d));
      grazes = grazes || std::abs(depth) < 0.05;
      if (depth > 0) nearest = std::min(nearest, -dot(o, d) / dot(d, d) - std::sqrt(depth / dot(d, d)));
    }
    if (grazes) continue;
    const std::optional<Pick> pick = picker.cast(scene, ray);
    ASSERT_EQ(pick.has_value(), nearest < kInfinity);
    if (!pick) continue;
    EXPECT_NEAR(pick->distance, nearest, 0.04);
    ++hits;
  }
  EXPECT_GT(hits, 30);
}

TEST(Picker, PassesThroughWhatTheCameraDoesNotSee) {
  Scene scene = scene_of(square(), {at({0, 0, 3}), at({0, 0, 2}, {1, 1, -1}), at({0, 0, 1}), at({0, 0, 0})});
  scene.spheres = {{.centre = {0, 0, -4}, .radius = 2}};
  Image8 left_half({2, 1});
  left_half.pixels = {{0, 0, 0, 255}, {0, 0, 0, 0}};
  scene.images = {left_half};
  scene.textures = {{.nearest = true}};
  scene.materials = {{}, {.cull_back_faces = true}, {.alpha_mode = AlphaMode::kMask}};
  scene.materials[2].set_map(kBaseColorMap, 0);
  scene.instances[0].hidden = true;
  scene.instances[1].material = 1;
  scene.instances[2].material = 2;
  const Picker picker(scene);
  // Both rays run along the diagonal that two triangles share.
  EXPECT_EQ(picker.cast(scene, {{-0.5, -0.5, 10}}).value().instance, 2U);
  EXPECT_EQ(picker.cast(scene, {{0.5, 0.5, 10}}).value().distance, 10);
  EXPECT_EQ(picker.cast(scene, {{0.5, 0.5, 10}}, Picker::Faces::kAll).value().instance, 1U);
  EXPECT_NEAR(picker.cast(scene, {{1.2, 0, 10}}).value().distance, 14 - 1.6, 1e-9);
  scene.spheres[0].hidden = true;
  EXPECT_FALSE(picker.cast(scene, {{1.2, 0, 10}}));
}

TEST_P(EitherCamera, SilhouettesCoverTheirArea) {
  Silhouette flat(straight());
  flat.add(square(), at({0.01F, 0.01F, 0}, {4, 2, 1}));
  // The pixels that hold its corners may add to it.
  EXPECT_NEAR(area(flat.runs()), 120 * 60, 4);

  Silhouette ball(straight());
  ball.add_sphere(dvec3(0), 6);
  const double radius = GetParam() ? 90 : 150 * 6.0 / 8;
  EXPECT_NEAR(area(ball.runs()), std::numbers::pi * radius * radius, 60);
}

TEST(Silhouette, AFloorThatPassesBehindTheCameraEndsAtTheHorizon) {
  Silhouette floor({{.eye = {0, 1, 0}, .target = {0, 1, -1}}, kSize});
  floor.add(test::quad(vec3(0), {1e5F, 0, 0}, {0, 0, 1e5F}), glm::dmat4(1));
  const std::vector<edit::Run> runs = floor.runs(2);
  EXPECT_EQ(runs.front(), (edit::Run{150, 2, 398}));
  EXPECT_EQ(area(runs), 148 * 396);
}

TEST(Silhouette, TheBorderIsWhatLiesNearButOutside) {
  test::Random random(6);
  Silhouette blobs({{.fov = 60}, {48, 32}});
  for (int i = 0; i < 12; ++i)
    blobs.add_sphere(3.0F * random.cube() * vec3(1, 1, 0), random.between(0.1F, 0.9F));
  const std::vector<edit::Run> runs = blobs.runs();
  const std::vector<edit::Run> found = border(runs, 2);
  for (int y = -4; y < 36; ++y) {
    for (int x = -4; x < 52; ++x) {
      const auto least_squared_gap = [&](const std::vector<edit::Run>& list) {
        int least = 1000;
        for (const edit::Run& run : list) {
          const int dx = std::max({run.begin - x, x - run.end + 1, 0});
          least = std::min(least, dx * dx + (run.row - y) * (run.row - y));
        }
        return least;
      };
      ASSERT_EQ(least_squared_gap(found) == 0, least_squared_gap(runs) > 0 && least_squared_gap(runs) <= 6)
          << x << ", " << y;
    }
  }
}

TEST_P(EitherCamera, FramingFillsMostOfThePicture) {
  test::Random random(7);
  for (int i = 0; i < 50; ++i) {
    const vec3 half = 2.0F + random.cube();
    const glm::mat4 transform = at(50.0F * random.cube());
    const Projection before(any_camera(random), kSize);
    const Projection view(framing({.eye = before.target() - before.forward(),
                                   .target = before.target(),
                                   .orthographic = GetParam()},
                                  kSize, transform, {-half, half}),
                          kSize);
    EXPECT_LT(distance(view.forward(), before.forward()), 1e-4);
    double reach = 0;
    for (int c = 0; c < 8; ++c) {
      const dvec2 corner = abs(
          view.project(transform * vec4(glm::mix(-half, half, glm::bvec3(c & 1, c & 2, c & 4)), 1)).value() /
              kSize -
          0.5);
      reach = std::max({reach, corner.x, corner.y});
    }
    EXPECT_NEAR(reach, 0.4, 1e-3);
  }
}

TEST_P(EitherCamera, ANewLightSuitsASceneOfAnySize) {
  for (const float size : {1e-3F, 1.0F, 1e4F}) {
    Scene scene = scene_of(square(), {at(vec3(0), vec3(size))});
    const Projection view({.eye = {0, 0, 4 * size}, .orthographic = GetParam()}, kSize);
    const Light open_air = suggested_light(Light::Kind::kSoft, 0, view, scene, scene, Picker(scene));
    EXPECT_NEAR(open_air.intensity / length_squared(open_air.position), 2.5, 1e-3);
    EXPECT_GT(open_air.position.z, size);
    EXPECT_LT(view.project(open_air.position - vec3(0, open_air.radius, 0)).value().y, 0);

    scene.meshes.push_back(test::quad({0, size, 0}, {9 * size, 0, 0}, {0, 0, 9 * size}));
    scene.instances.push_back({"ceiling", 1});
    const Light indoors = suggested_light(Light::Kind::kSoft, 0, view, scene, scene, Picker(scene));
    EXPECT_LT(indoors.position.y + indoors.radius, size);
    EXPECT_NEAR(indoors.intensity / length_squared(indoors.position), 2.5, 1e-3);
  }
}

}  // namespace
}  // namespace lucida::edit
