// What picture kernels are given, against brute force and closed forms.
#include <glm/gtc/matrix_transform.hpp>
#include <gtest/gtest.h>

#include "app/lab/live/picture_demo.h"
#include "app/lab/live/ray_scene.h"
#include "tests/app/lab/live/on_host.h"
#include "tests/support/random.h"
#include "tests/support/scene_builder.h"

namespace lucida::lab::live {
namespace {

float3 as_float3(vec3 v) { return {v.x, v.y, v.z}; }
vec3 as_vec3(float3 v) { return {v.x, v.y, v.z}; }

/// By planes and edges in doubles, over every triangle and sphere in the world.
double nearest_by_brute_force(const scene::PosedScene& posed, glm::dvec3 origin, glm::dvec3 direction) {
  double nearest = INFINITY;
  const auto offer = [&nearest](double t) { nearest = t > 0 && t < nearest ? t : nearest; };
  posed.scene().nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    if (!posed.visible(id)) return;
    const auto world = [&](vec3 p) { return glm::dvec3(posed.world(id) * glm::dvec4(p, 1)); };
    if (const auto* sphere = std::get_if<scene::SphereInstance>(&node.content)) {
      const glm::dvec3 from = origin - world(vec3(0));
      const double b = dot(from, direction);
      const double root = std::sqrt(b * b - dot(from, from) + double{sphere->radius} * sphere->radius);
      offer(-b - root);
      return offer(-b + root);
    }
    const kernels::Mesh& mesh = posed.scene().meshes[std::get<scene::MeshInstance>(node.content).mesh];
    for (const uvec3 corners : mesh.triangles) {
      const glm::dvec3 p[] = {world(mesh.positions[corners.x]), world(mesh.positions[corners.y]),
                              world(mesh.positions[corners.z])};
      const glm::dvec3 normal = cross(p[1] - p[0], p[2] - p[0]);
      const double t = dot(p[0] - origin, normal) / dot(direction, normal);
      const auto inside = [&](int i) {
        return dot(cross(p[(i + 1) % 3] - p[i], origin + t * direction - p[i]), normal) >= 0;
      };
      if (inside(0) && inside(1) && inside(2)) offer(t);
    }
  });
  return nearest;
}

TEST(PictureKernel, RaysFindWhatBruteForceFinds) {
  test::Random random(5);
  test::SceneBuilder builder;
  const Id<scene::Node> original = builder.add(test::globe(6), test::matte(0.5F));
  for (int i = 0; i < 12; ++i) {
    const glm::mat4 placed =
        glm::rotate(glm::translate(glm::mat4(1), 4.0F * random.cube()), 1.0F, random.direction());
    const Id<scene::Node> copy =
        builder.add_copy(original, glm::scale(placed, vec3(i % 2 == 0 ? -1 : 1, 0.5F, 1.5F)));
    builder.scene.nodes.edit(copy).hidden = i == 3;
    builder.add_sphere(4.0F * random.cube(), random.between(0.2F, 1), test::matte(0.25F));
  }
  builder.add(test::cuboid(vec3(-3, -5, -3), vec3(3, -4, 3)), test::lamp(2));
  const scene::PosedScene posed(builder.scene);
  const RayScene rays(Device(), scene_message(posed));
  const lucida_picture_data::Frame frame{.width = 1, .height = 1, .scene = rays.view()};
  const on_host::Pixel p(frame);

  int hits = 0;
  for (int i = 0; i < 300; ++i) {
    const vec3 origin = 5.0F * random.cube();
    const vec3 direction = i % 10 == 0 ? vec3(0, -1, 0) : normalize(3.0F * random.cube() - origin);
    const double expected = nearest_by_brute_force(posed, origin, direction);
    const on_host::Ray ray{as_float3(origin), as_float3(direction)};
    const on_host::Hit hit = p.trace(ray);
    ASSERT_EQ(hit.found, std::isfinite(expected)) << i;
    EXPECT_EQ(p.occluded(ray, 3), expected < 3) << i;
    if (!hit.found) continue;
    ++hits;
    EXPECT_NEAR(hit.distance, expected, 1e-4) << i;
    EXPECT_NEAR(length(as_vec3(hit.normal)), 1, 1e-5);
    // The way back is clear, and the way on meets the surface that it left no more.
    EXPECT_FALSE(p.occluded(hit.leave(as_float3(-direction)), 0.9F * hit.distance)) << i;
    const vec3 beside = origin + 1e-3F * normalize(cross(direction, random.direction()));
    const vec3 along = beside +
                       static_cast<float>(nearest_by_brute_force(posed, beside, direction)) * direction -
                       as_vec3(hit.position);
    if (length(along) < 3e-3F && i % 10 == 0) {
      EXPECT_NEAR(dot(normalize(along), as_vec3(hit.flat_normal)), 0, 0.02) << i;
    }
  }
  EXPECT_GT(hits, 150);
}

TEST(PictureKernel, AnEmptySceneStopsNoRay) {
  const RayScene rays(Device(), scene_message(scene::PosedScene()));
  const lucida_picture_data::Frame frame{.width = 1, .height = 1, .scene = rays.view()};
  EXPECT_FALSE(on_host::Pixel(frame).trace({{0, 0, 0}, {0, 0, 1}}).found);
}

TEST(PictureKernel, TheCameraAndThePositionAgreeWithTheFieldOfView) {
  DemoInput input{.size = {6, 4}};
  input.params.set(&render::Settings::Camera::eye, vec3(1, 2, 3));
  input.params.set(&render::Settings::Camera::target, vec3(1, 2, -7));
  input.params.set(&render::Settings::Camera::fov, 90.0);
  std::vector<float4> pixels;
  on_host::draw(frame_for(input), pixels, [](on_host::Pixel& p) {
    const on_host::Ray ray = p.camera_ray();
    EXPECT_FLOAT_EQ(p.position.x, -1.25F + 0.5F * p.x);
    EXPECT_FLOAT_EQ(p.position.y, 0.75F - 0.5F * p.y);
    EXPECT_EQ(as_vec3(ray.origin), vec3(1, 2, 3));
    EXPECT_LT(distance(as_vec3(ray.direction), normalize(vec3(p.position.x, p.position.y, -1))), 1e-5);
    return float3{};
  });
}

// A sphere of radius r that is h above a point hides (r / h)^2 of its cosine-weighted sky.
TEST(PictureKernel, TheOcclusionExampleConvergesToTheClosedForm) {
  test::SceneBuilder builder;
  builder.add_sheet(0, 20, test::matte(1));
  builder.add_sphere({0, 0, 2}, 1, test::matte(1));
  const RayScene rays(Device(), scene_message(scene::PosedScene(builder.scene)));
  DemoInput input{.size = {4, 4}};
  input.params.set(&render::Settings::Camera::eye, vec3(5, 0, 1));
  input.params.set(&render::Settings::Camera::target, vec3(0));
  input.params.set(&render::Settings::Camera::fov, 0.1);
  lucida_picture_data::Frame frame = frame_for(input);
  frame.scene = rays.view();
  frame.accumulates = true;
  std::vector<float4> pixels;
  for (; frame.sample < 300; ++frame.sample) on_host::draw(frame, pixels, on_host::occlusion::pixel);
  double mean = 0;
  for (const float4& pixel : pixels) mean += pixel.x / 16;
  EXPECT_NEAR(mean, 0.8 * 0.75, 0.012);
}

TEST(PictureKernel, AGliderOfTheLifeExampleCrossesTheEdge) {
  constexpr int kCell = on_host::life::kCell;
  lucida_picture_data::Frame frame{.width = 6 * kCell, .height = 6 * kCell - 1};
  const auto glider = [&frame](int shift) {
    std::vector<bool> cells(36);
    for (const ivec2 cell : {ivec2(1, 0), {2, 1}, {0, 2}, {1, 2}, {2, 2}})
      cells[(cell.y + shift) % 6 * 6 + (cell.x + shift) % 6] = true;
    std::vector<float> states;
    states.reserve(static_cast<std::size_t>(frame.width) * frame.height);
    for (int i = 0; i < frame.width * frame.height; ++i)
      states.push_back(cells[i / frame.width / kCell * 6 + i % frame.width / kCell] ? 1 : 0);
    return states;
  };
  std::vector<float4> pixels;
  for (const float state : glider(3)) pixels.push_back({0, 0, 0, state});
  for (frame.frame = 1; frame.frame <= 8; ++frame.frame) on_host::draw(frame, pixels, on_host::life::pixel);
  EXPECT_TRUE(std::ranges::equal(pixels, glider(5), {}, &float4::w));
}

}  // namespace
}  // namespace lucida::lab::live
