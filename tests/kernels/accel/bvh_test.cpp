#include <algorithm>
#include <array>

#include "kernels/accel/accelerator.h"
#include "kernels/accel/brute_force.h"
#include "kernels/accel/hploc_build.h"
#include "kernels/accel/lone_walk.h"
#include "kernels/accel/reinsertion.h"
#include "kernels/accel/sbvh_build.h"
#include "kernels/accel/split_build.h"
#include "kernels/accel/wide_bvh.h"
#include "kernels/exec/avx2.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

namespace lucida::kernels {
namespace {

using test::Random;

/// The GPU's traversal, run on the host.
std::vector<Hit> walk(const BvhView& bvh, const std::vector<Ray>& rays) {
  std::vector<Hit> hits;
  hits.reserve(rays.size());
  for (const Ray& ray : rays) hits.push_back(walk_alone(bvh, ray, NoFilter{}).found.hit);
  return hits;
}

/// Likewise with its builders.
std::vector<Hit> walk(const Geometry& geometry, bool sbvh, const std::vector<Ray>& rays) {
  const MirroredGeometry on_host(Device(), geometry);
  WideBvh trees(on_host);
  if (sbvh) trees.start_better_trees();
  EXPECT_EQ(trees.adopt_better_trees(true), sbvh);
  return walk(trees.view(), rays);
}

Bounds face_bounds(const Geometry& geometry, FaceRange range) {
  Bounds box;
  for (u32 corner = 0; corner < 3 * range.count; ++corner)
    box.grow(geometry.corner(range.first + corner / 3, corner % 3));
  return box;
}

u32 add_blas(Geometry& geometry, FaceRange faces, bool deforms = false) {
  geometry.blases.push_back({faces, 3 * faces.first, deforms, face_bounds(geometry, faces)});
  return static_cast<u32>(geometry.blases.size() - 1);
}

/// Half of them mirror.
Instance random_instance(Random& random, u32 blas, float size) {
  const Frame axes = Frame::around(random.direction());
  const vec3 scale = size * vec3(random.between(0.2F, 0.5F), random.between(0.2F, 0.5F),
                                 random.unit() < 0.5F ? 0.3F : -0.3F);
  const vec3 offset = random.cube();
  Instance instance{.blas = blas};
  const std::array<vec3, 3> columns{axes.x, axes.y, axes.z};
  for (int row = 0; row < 3; ++row) {
    instance.to_world.rows[row] = {vec3(axes.x[row], axes.y[row], axes.z[row]) * scale, offset[row]};
    instance.to_object.rows[row] = vec4(columns[row], -dot(columns[row], offset)) / scale[row];
  }
  return instance;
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

int depth_below(const std::vector<WideNode>& tree, u32 index) {
  const WideNode& node = tree[index];
  int deepest = 0;
  for (u32 child = 0; child < count_bits(node.slots & 0xff00U); ++child) {
    deepest = std::max(deepest, depth_below(tree, node.first_child + child));
  }
  return deepest + 1;
}

class Search : public test::OnEachDevice {
 protected:
  std::vector<Hit> search(Accelerator& accelerator, const std::vector<Ray>& rays) const {
    const Buffer<Ray> queue(device, rays);
    const Buffer<Hit> hits(device, rays.size());
    accelerator.closest_hits(queue.view(), hits.view(), {},
                             rays.size() % 2 == 1 ? RayOrder::kCoherent : RayOrder::kScattered);
    return hits.download();
  }

  /// The hits of the H-PLOC trees and of the SBVHs, which must be the same. On the CPU, its own accelerator's
  /// follow, which are the same too unless Embree searches.
  std::vector<std::vector<Hit>> search(const Geometry& geometry, const std::vector<Ray>& rays) const {
    const MirroredGeometry mirrored(device, geometry);
    const std::unique_ptr<Accelerator> accelerator = make_accelerator(mirrored);
    std::vector<std::vector<Hit>> answers;
    if (device.is_cuda()) {
      answers.push_back(search(*accelerator, rays));
      EXPECT_TRUE(accelerator->adopt_better_trees(true));
    } else {
      answers = {walk(geometry, false, rays), walk(geometry, true, rays)};
    }
    answers.push_back(search(*accelerator, rays));
    EXPECT_TRUE(std::ranges::equal(answers[0], answers[1], {}, &Hit::primitive, &Hit::primitive));
    if (use_avx2() && geometry.instances.empty() && geometry.spheres.empty()) {
      EXPECT_TRUE(std::ranges::equal(answers[0], answers.back(), {}, &Hit::primitive, &Hit::primitive));
    }
    return answers;
  }

  WideBvhSet build(const Geometry& geometry) const {
    const Buffer<Vertex> vertices(device, geometry.vertices);
    const Buffer<Face> faces(device, geometry.faces);
    WideBvhSet bvhs = build_hploc(device, {vertices.data(), faces.data()}, initial_trees(geometry), 0);
    device.synchronize();
    return bvhs;
  }

  /// Returns how many rays hit.
  int expect_brute_force(const Geometry& geometry, const std::vector<Ray>& rays) const {
    return expect_brute_force(geometry, rays, search(geometry, rays));
  }

  static int expect_brute_force(const Geometry& geometry, const std::vector<Ray>& rays,
                                const std::vector<std::vector<Hit>>& answers) {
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

TEST_P(Search, ShadowRaysAddTheirLightUnlessAFaceThatTheFilterAcceptsIsInTheWay) {
  Random random(12);
  Geometry geometry = soup(random, 1500);
  Geometry opaque = geometry;
  opaque.world.count = 700;
  for (u32 face = 700; face < 1500; ++face) geometry.faces[face].tag = 1 | kCutoutFace;
  const std::vector<Material> host_materials{{}, {.alpha = 0, .alpha_mode = AlphaMode::kBlend}};
  const Buffer<Material> materials(device, host_materials);
  const MirroredGeometry mirrored(device, geometry);
  const std::unique_ptr<Accelerator> accelerator = make_accelerator(mirrored);
  const SceneView scene{
      .vertices = mirrored.vertices().data, .faces = mirrored.faces().data, .materials = materials.data()};

  constexpr u32 kRays = 333;
  const std::vector<Ray> rays = random_rays(random, kRays);
  std::vector<PathColor> host_lights(kRays);
  for (u32 i = 0; i < kRays; ++i) host_lights[i] = {vec3(i + 1), kRays - 1 - i};
  const Buffer<Ray> queue(device, rays);
  const Buffer<PathColor> lights(device, host_lights);
  for (const u32 flags : {0U, kCutoutFace}) {
    const Buffer<QueueLength> length(device, std::vector<QueueLength>{{kRays, 0}});
    const Buffer<PathRadiance> radiance(device, std::vector(kRays, PathRadiance{vec3(0.5F), 1}));
    accelerator->trace_shadows(device, {queue.data(), length.data()}, {flags, scene},
                               {lights.data(), radiance.data()});
    const std::vector<PathRadiance> sums = radiance.download();
    for (u32 i = 0; i < kRays; ++i) {
      const bool blocked = brute_force_hit(flags == 0 ? geometry : opaque, rays[i]).hit.primitive != kNone;
      EXPECT_EQ(sums[kRays - 1 - i].color, vec3(blocked ? 0.5 : i + 1.5))
          << "ray " << i << ", flags " << flags;
    }
  }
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
  EXPECT_LE(depth_below(build(geometry).nodes.download(), 0), kMaxTreeDepth);
  EXPECT_LE(depth_below(build_sbvh(geometry, initial_trees(geometry), Progress()).nodes.download(), 0),
            kMaxTreeDepth);
  std::vector<Ray> rays = random_rays(random, 300);
  for (Ray& ray : rays) ray = {vec3(2), kInfinity, normalize(0.3F * abs(random.cube()) - 2.0F), 0};
  EXPECT_GT(expect_brute_force(geometry, rays), 200);
}

TEST_P(Search, MatchesBruteForceWithInstancesAndMovingSpheres) {
  Random random(4);
  Geometry geometry = soup(random, 300);
  geometry.world.count = 100;
  for (const FaceRange faces : {FaceRange{100, 199}, {299, 1}, {300, 0}}) add_blas(geometry, faces);
  for (u32 i = 0; i < 40; ++i)
    geometry.spheres.push_back({random.cube(), random.between(0.02F, 0.2F), 0.3F * random.cube(), 0});
  // The few are flattened, and the many are in the TLAS.
  for (const u32 count : {40U, 300U}) {
    while (geometry.instances.size() < count)
      geometry.instances.push_back(random_instance(random, geometry.instances.size() % 3, 1));
    EXPECT_GT(expect_brute_force(geometry, random_rays(random, 1500)), 150);
  }
}

TEST_P(Search, MatchesBruteForceThroughMovesDeformationsAndAdditions) {
  // Embree keeps few and many instances in different ways.
  for (const u32 instances : {1U, 30U, 1200U}) {
    Random random(instances);
    const float size = instances > 100 ? 0.3F : 1;
    Geometry start = soup(random, 120);
    start.world.count = 40;
    for (u32 first = 0; first < 120; first += 20) add_blas(start, {first, 20}, first == 100);
    for (u32 i = 0; i < instances; ++i)
      start.instances.push_back(random_instance(random, i == 0 ? 5 : 2 + i % 3, size));
    start.vertices.reserve(2000);
    start.faces.reserve(1000);
    MirroredGeometry geometry(device, std::move(start));
    const Geometry& host = geometry.host();
    const std::unique_ptr<Accelerator> accelerator = make_accelerator(geometry);
    accelerator->bvh_for_costs();
    const auto pick = [&random](std::size_t count) {
      return static_cast<u32>(random.unit() * static_cast<float>(count));
    };
    const auto place = [&](u32 index) {
      const u32 blas = pick(host.blases.size());
      geometry.set_instance(index, random_instance(random, index == 0 ? 5 : blas == 5 ? 0 : blas, size));
    };

    int hits = 0;
    for (u32 step = 0; step < 32; ++step) {
      switch (step % 8) {
        case 0:
          geometry.set_instance(pick(host.instances.size()), {});
          break;
        case 1:
          place(host.instances.size());
          break;
        case 2:
          geometry.set_sphere(pick(host.spheres.size() + 1), {random.cube(), step % 3 == 0 ? 0 : 0.3F});
          break;
        case 3:
          geometry.flip_tags(host.blases[pick(2)].faces, kMaskedFace);
          break;
        case 4: {
          Geometry& grown = geometry.append();
          const auto first = static_cast<u32>(grown.faces.size());
          for (int i = 0; i < 10; ++i) add_triangle(grown, random.cube(), random.cube(), random.cube());
          grown.world.count = 40;
          geometry.set_instance(host.instances.size(),
                                random_instance(random, add_blas(grown, {first, 10}), 1));
          break;
        }
        case 5:
          for (u32 i = 0; i < (step == 21 ? host.instances.size() : 3); ++i)
            place(step == 21 ? i : pick(host.instances.size()));
          break;
        default: {
          Vertex* vertices = geometry.append().vertices.data() + 300;
          for (int i = 0; i < 60; ++i) vertices[i].position += 0.5F * random.cube();
          if (device.is_cuda())
            copy(device, View<Vertex>{geometry.vertices().data + 300, 60}, {vertices, 60});
          geometry.set_deformed(5, face_bounds(host, {100, 20}));
          geometry.set_instance(0, step % 8 == 6 ? random_instance(random, 5, 2) : host.instances[0], true);
        }
      }
      geometry.upload();
      accelerator->update(geometry.take_changes());
      if (step == 12) accelerator->adopt_better_trees(true);
      const std::vector<Ray> rays = random_rays(random, 150);
      std::vector<std::vector<Hit>> answers{search(*accelerator, rays)};
      if (!device.is_cuda()) answers.push_back(walk(accelerator->bvh_for_costs(), rays));
      SCOPED_TRACE(testing::Message() << instances << " instances, step " << step);
      hits += expect_brute_force(host, rays, answers);
    }
    EXPECT_GT(hits, 100);
  }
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
    const std::vector<std::vector<Hit>> answers = search(geometry, rays);
    for (std::size_t tree = 0; tree < answers.size(); ++tree) {
      for (std::size_t i = 0; i < rays.size(); ++i) {
        // Embree is watertight along edges, but can miss a ray that meets a corner exactly.
        if (tree == 2 && !use_avx2() && i % 6 < 2) continue;
        ASSERT_NE(answers[tree][i].primitive, kNone) << "ray " << i << " at scale " << scale;
      }
    }
  }
}

TEST_P(Search, MatchesBruteForceWithHugeTrianglesAmongSmallOnes) {
  Random random(6);
  Geometry geometry = soup(random, 500);
  for (const float size : {1e3F, 1e7F, 1e12F}) {
    add_triangle(geometry, {-size, -2 * size, -size}, {size, -2 * size, -size}, {0, -2 * size, size});
  }
  EXPECT_GT(expect_brute_force(geometry, random_rays(random, 1000)), 100);
}

TEST(CpuSearch, RaysThatAreNotFiniteMissAndLeaveTheOthersAlone) {
  if (!use_avx2()) GTEST_SKIP() << "Embree asks for valid rays";
  Random random(11);
  const Geometry geometry = soup(random, 300);
  std::vector<Ray> rays = random_rays(random, 600);
  for (std::size_t i = 0; i < rays.size(); i += 2) {
    const float bad = std::array{NAN, -NAN, kInfinity, -kInfinity, NAN}[i / 2 % 5];
    (i % 4 == 0 ? rays[i].origin : rays[i].direction) = vec3(bad);
  }
  const MirroredGeometry mirrored(Device(), geometry);
  std::vector<Hit> hits(rays.size());
  make_accelerator(mirrored)->closest_hits({rays.data(), rays.size()}, {hits.data(), hits.size()}, {},
                                           RayOrder::kScattered);
  for (std::size_t i = 0; i < rays.size(); ++i)
    EXPECT_EQ(hits[i].primitive, i % 2 == 0 ? kNone : brute_force_hit(geometry, rays[i]).hit.primitive) << i;
}

TEST_P(Search, ABuildThatWouldBeTooDeepIsBalancedInstead) {
  // Each bit of the Morton code sets 16 triangles apart, and each box holds all the smaller ones: a chain.
  Geometry geometry;
  add_triangle(geometry, vec3(2), {2.1F, 2, 2}, {2, 2.1F, 2});
  for (int i = 0; i < 60 * 16; ++i) {
    const int bit = i / 16;
    vec3 centre(0);
    centre[bit % 3] = std::ldexp(1.25F, bit / 3 - 19);
    const float size = std::exp2(static_cast<float>(i) / 48 - 11);
    const vec3 low = centre - size;
    add_triangle(geometry, low + vec3(2 * size, 0, 0), low + vec3(0, 2 * size, 0),
                 low + vec3(0, 0, 2 * size));
  }
  EXPECT_LE(depth_below(build(geometry).nodes.download(), 0), 10);  // the halvings of 961 triangles
  Random random(9);
  const std::vector<Ray> rays = random_rays(random, 200);
  const MirroredGeometry mirrored(device, geometry);
  const std::unique_ptr<Accelerator> accelerator = make_accelerator(mirrored);
  const std::vector<Hit> hits = device.is_cuda() ? search(*accelerator, rays) : walk(geometry, false, rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    EXPECT_EQ(hits[i].primitive, brute_force_hit(geometry, rays[i]).hit.primitive) << "ray " << i;
  }
}

TEST_P(Search, BothBuildersGiveTheSameHitsAmongOverlappingSlivers) {
  Random random(10);
  Geometry geometry;
  const Frame plane = Frame::around(normalize(vec3(1, 2, 3)));
  for (int i = 0; i < 2000; ++i) {
    const auto point = [&] {
      return i % 2 == 0 ? plane.to_world({2.0F * random.square() - 1.0F, 0})
                        : vec3(2.0F * random.square() - 1.0F, 0.25F);
    };
    const vec3 a = point();
    add_triangle(geometry, a, mix(a, point(), 0.3F), mix(a, point(), 0.01F));
  }
  const std::vector<Hit> hits = search(geometry, random_rays(random, 20000))[0];
  EXPECT_LT(std::ranges::count(hits, kNone, &Hit::primitive), 19500);
}

TEST_P(Search, OneBuildMakesATreeForEachOfManyBlases) {
  Random random(7);
  Geometry geometry = soup(random, 6000);
  geometry.world.count = 0;
  const Affine identity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  for (u32 first = 0, shape = 0; first + 40 <= geometry.faces.size(); first += shape++ % 40) {
    geometry.instances.push_back({identity, identity, add_blas(geometry, {first, shape % 40})});
  }
  EXPECT_GT(expect_brute_force(geometry, random_rays(random, 500)), 100);
}

TEST_P(Search, GeometryAndTreeTakeUnder100BytesATriangle) {
  const Mesh mesh = test::globe(100);
  Geometry geometry{.world = {0, static_cast<u32>(mesh.triangles.size())}};
  for (const vec3 position : mesh.positions) geometry.vertices.push_back({position, 0});
  for (const uvec3 corners : mesh.triangles) geometry.faces.push_back({corners, 0});
  const MirroredGeometry mirrored(device, geometry);
  const std::unique_ptr<Accelerator> accelerator = make_accelerator(mirrored);
  accelerator->bvh_for_costs();
  EXPECT_LT(accelerator->bytes(), 100 * geometry.faces.size());
}

TEST(SbvhBuild, ReinsertionShrinksATreeAndKeepsEveryLeaf) {
  Random random(11);
  const Geometry geometry = soup(random, 3000);
  LinkedTree tree = build_with_splits(geometry, geometry.world, Progress());
  const auto survey = [&tree] {
    std::pair<double, u32> area_and_nodes{0, 0};
    for (std::vector<u32> open{tree.root}; !open.empty(); ++area_and_nodes.second) {
      const LinkedNode& node = tree.nodes[open.back()];
      open.pop_back();
      area_and_nodes.first += node.box.half_area();
      if (!node.is_leaf()) open.insert(open.end(), node.children.begin(), node.children.end());
    }
    return area_and_nodes;
  };
  const double before = survey().first;
  reinsert_branches(tree, Progress());
  EXPECT_LT(survey().first, before);
  EXPECT_EQ(survey().second, tree.size);
}

TEST(SbvhBuild, StopsWhenCancelled) {
  Random random(8);
  const Geometry geometry = soup(random, 100);
  Progress progress;
  progress.cancel();
  EXPECT_THROW(build_sbvh(geometry, initial_trees(geometry), progress), Cancelled);
}

}  // namespace
}  // namespace lucida::kernels
