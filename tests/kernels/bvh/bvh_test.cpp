#include <algorithm>
#include <array>

#include "kernels/bvh/accelerator.h"
#include "kernels/bvh/brute_force.h"
#include "kernels/bvh/traversal.h"
#include "kernels/bvh/wide_tree.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

namespace lucida {
namespace {

using test::Random;

/// Throws if a walk goes deeper than the stack that the GPU gives it.
struct CheckedStack {
  std::array<Group, Traversal<true, false>::kStackSize> groups;

  void put(int level, Group group) { groups.at(level) = group; }
  Group get(int level) const { return groups.at(level); }
};

/// The GPU's tree and traversal, run on the host.
std::vector<Hit> walk_wide_tree(const Geometry& geometry, const std::vector<Ray>& rays) {
  const WideTree tree = build_wide_tree(geometry);
  const BvhView bvh{tree.nodes.data(), tree.primitives.data(), tree.shape_roots.data(),
                    geometry.placements.data(), geometry.balls.data()};
  std::vector<Hit> hits;
  CheckedStack stack{};
  for (const Ray& ray : rays) {
    Traversal<true, false> walk{};
    for (walk.start(ray); walk.has_node() || walk.has_primitive(); walk.resume(stack)) {
      if (walk.has_primitive()) {
        walk.test_primitive(bvh, stack, NoFilter{});
      } else {
        walk.test_node(bvh, stack);
      }
    }
    hits.push_back(walk.result().hit);
  }
  return hits;
}

void add_triangle(Geometry& geometry, vec3 a, vec3 b, vec3 c) {
  const auto first = static_cast<u32>(geometry.vertices.size());
  geometry.vertices.insert(geometry.vertices.end(), {{a, 0}, {b, 0}, {c, 0}});
  geometry.faces.push_back({{first, first + 1, first + 2}, 0});
  ++geometry.world.count;
}

/// Mostly small triangles, with some long ones that the builder splits.
Geometry soup(Random& random, int count) {
  Geometry geometry;
  for (int i = 0; i < count; ++i) {
    const vec3 a = random.cube();
    add_triangle(geometry, a, a + random.cube() * (i % 10 == 0 ? 1.5F : 0.1F), a + 0.1F * random.cube());
  }
  return geometry;
}

/// Some run along an axis, and some are short.
std::vector<Ray> random_rays(Random& random, int count) {
  std::vector<Ray> rays;
  for (int i = 0; i < count; ++i) {
    Ray ray{1.5F * random.cube(), i % 5 == 0 ? 0.7F : kInfinity, random.direction(), random.unit()};
    if (i % 7 == 0) ray.direction = vec3(i % 3 == 0, i % 3 == 1, i % 3 == 2) * (i % 2 == 0 ? 1.0F : -1.0F);
    rays.push_back(ray);
  }
  return rays;
}

int depth_below(const WideTree& tree, u32 index) {
  const WideNode& node = tree.nodes[index];
  int deepest = 0;
  for (u32 child = 0; child < count_bits(node.slots & 0xff00U); ++child) {
    deepest = std::max(deepest, depth_below(tree, node.first_child + child));
  }
  return deepest + 1;
}

class Search : public test::OnEachDevice {
 protected:
  std::vector<Hit> search(const Geometry& geometry, const std::vector<Ray>& rays) const {
    Accelerator accelerator(device, geometry);
    const Buffer<Ray> queue(device, rays);
    const Buffer<Hit> hits(device, rays.size());
    accelerator.closest_hits(queue.view(), hits.view(), {}, rays.size() % 2 == 1);
    return hits.download();
  }

  /// Returns how many rays hit.
  int expect_brute_force(const Geometry& geometry, const std::vector<Ray>& rays) const {
    const std::array<std::vector<Hit>, 2> answers{search(geometry, rays), walk_wide_tree(geometry, rays)};
    int hit_count = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Hit expected = brute_force_hit(geometry, rays[i]).hit;
      hit_count += expected.primitive == kNone ? 0 : 1;
      for (const std::vector<Hit>& hits : answers) {
        EXPECT_EQ(hits[i].primitive == kNone, expected.primitive == kNone) << "ray " << i;
        if (expected.primitive == kNone) continue;
        EXPECT_NEAR(hits[i].t, expected.t, 2e-4F * (1 + expected.t)) << "ray " << i;
        if (hits[i].primitive != expected.primitive) continue;  // a duplicate at the same distance
        EXPECT_NEAR(hits[i].u, expected.u, 5e-3F);
        EXPECT_NEAR(hits[i].v, expected.v, 5e-3F);
      }
    }
    return hit_count;
  }
};

INSTANTIATE_TEST_SUITE_P(On, Search, testing::Values("cpu", "cuda"),
                         [](const auto& instance) { return instance.param; });

TEST_P(Search, MatchesBruteForceOnTriangleSoups) {
  Random random(1);
  int hits = 0;
  for (const int count : {0, 1, 2, 3, 9, 17, 300, 20000}) {
    hits += expect_brute_force(soup(random, count), random_rays(random, 1000 + count % 2));
  }
  EXPECT_GT(hits, 300);
}

TEST_P(Search, MatchesBruteForceOnDegenerateMeshes) {
  Random random(2);
  Geometry geometry;
  for (int i = 0; i < 3000; ++i) add_triangle(geometry, {-1, -1, 0.25F}, {1, -1, 0.25F}, {0, 1, 0.25F});
  for (int i = 0; i < 300; ++i) {
    const vec3 p = random.cube();
    add_triangle(geometry, p, p, p);
    add_triangle(geometry, p, p, random.cube());
    add_triangle(geometry, p, p + vec3(0.25F, 0, 0), p + vec3(0.5F, 0, 0));
    add_triangle(geometry, {p.x, -0.5F, p.z}, {p.y, -0.5F, p.x}, {p.z, -0.5F, p.y});
  }
  EXPECT_GT(expect_brute_force(geometry, random_rays(random, 1000)), 50);
}

TEST_P(Search, SurvivesAMeshThatDrivesTheHeuristicDeep) {
  Random random(3);
  Geometry geometry;
  for (int i = 0; i < 4000; ++i) {  // nested around one point, over 60 powers of two
    const float size = std::pow(0.99F, static_cast<float>(i));
    add_triangle(geometry, {size, 0, 0}, {0, size, 0}, {0, 0, size});
  }
  EXPECT_LE(depth_below(build_wide_tree(geometry), 0), kMaxTreeDepth);
  std::vector<Ray> rays = random_rays(random, 300);
  for (Ray& ray : rays) ray = {vec3(2), kInfinity, normalize(0.3F * abs(random.cube()) - 2.0F), 0};
  EXPECT_GT(expect_brute_force(geometry, rays), 200);
}

TEST_P(Search, MatchesBruteForceWithMovingPlacementsAndSpheres) {
  Random random(4);
  Geometry geometry = soup(random, 300);
  geometry.world.count = 100;
  geometry.shapes = {{100, 199}, {299, 1}, {300, 0}};
  for (u32 i = 0; i < 40; ++i) {
    const Frame axes = Frame::around(random.direction());
    const vec3 scale(random.between(0.2F, 0.5F), random.between(0.2F, 0.5F), i % 2 == 0 ? 0.3F : -0.3F);
    const vec3 offset = random.cube();
    Placement placement{.motion = i % 4 == 0 ? 0.5F * random.cube() : vec3(0), .shape = i % 3};
    const std::array<vec3, 3> columns{axes.x, axes.y, axes.z};
    for (int row = 0; row < 3; ++row) {
      placement.to_world.rows[row] = {vec3(axes.x[row], axes.y[row], axes.z[row]) * scale, offset[row]};
      placement.to_object.rows[row] = vec4(columns[row], -dot(columns[row], offset)) / scale[row];
    }
    geometry.placements.push_back(placement);
    geometry.balls.push_back({random.cube(), random.between(0.02F, 0.2F), 0.3F * random.cube(), 0});
  }
  EXPECT_GT(expect_brute_force(geometry, random_rays(random, 3000)), 300);
}

TEST_P(Search, NoRaySlipsThroughAnEdgeOrACornerAtAnyScale) {
  const Mesh mesh = test::globe(24);
  for (const float scale : {1e-6F, 1.0F, 1e6F}) {
    Random random(5);
    Geometry geometry;
    std::vector<Ray> rays;
    for (const uvec3 triangle : mesh.triangles) {
      const vec3 a = scale * mesh.positions[triangle.x];
      const vec3 b = scale * mesh.positions[triangle.y];
      add_triangle(geometry, a, b, scale * mesh.positions[triangle.z]);
      for (const vec3 target : {a, mix(a, b, 0.5F), mix(a, b, random.unit())}) {
        for (const vec3 origin : {vec3(0), 0.5F * scale * random.cube()}) {
          rays.push_back({origin, kInfinity, normalize(target - origin), 0});
        }
      }
    }
    EXPECT_EQ(std::ranges::count(walk_wide_tree(geometry, rays), kNone, &Hit::primitive), 0) << scale;
    const std::vector<Hit> hits = search(geometry, rays);
    for (std::size_t i = 0; i < hits.size(); ++i) {
      // Embree is watertight along edges, but can miss a ray that meets a corner exactly.
      const bool at_corner = i % 6 < 2;
      if (device.is_cuda() || !at_corner) {
        ASSERT_NE(hits[i].primitive, kNone) << "ray " << i << " at scale " << scale;
      }
    }
  }
}

}  // namespace
}  // namespace lucida
