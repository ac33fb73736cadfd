#include <glm/ext/matrix_transform.hpp>

#include "kernels/accel/accelerator.h"
#include "kernels/accel/brute_force.h"
#include "kernels/accel/lone_walk.h"
#include "kernels/accel/wide_bvh.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

namespace lucida::kernels {
namespace {

/// Two unit globes: one in the world, and one that is a BLAS without instances.
Geometry two_globes() {
  const Mesh mesh = test::globe(20);
  const auto faces = static_cast<u32>(mesh.triangles.size());
  Geometry geometry{.world = {0, faces},
                    .blases = {{.faces = {faces, faces}, .bounds = {vec3(-1), vec3(1)}}}};
  for (const vec3 position : mesh.positions) geometry.vertices.push_back({position, 0});
  for (u32 i = 0; i < 2 * faces; ++i) geometry.faces.push_back({mesh.triangles[i % faces], 0});
  return geometry;
}

Instance globe_at(vec3 centre, float angle, vec3 axis) {
  const glm::mat4 to_world = rotate(translate(glm::mat4(1), centre), angle, axis);
  const auto rows = [](const glm::mat4& m) {
    return Affine{{transpose(m)[0], transpose(m)[1], transpose(m)[2]}};
  };
  return {rows(to_world), rows(inverse(to_world)), 0};
}

class Flattening : public test::OnEachDevice {
 protected:
  /// With the wide trees, on either device.
  std::vector<InstanceHit> search(Accelerator& accelerator, const std::vector<Ray>& rays) const {
    std::vector<InstanceHit> found(rays.size());
    if (!device.is_cuda()) {
      const BvhView bvh = accelerator.bvh_for_costs();
      for (std::size_t i = 0; i < rays.size(); ++i) found[i] = walk_alone(bvh, rays[i], NoFilter{}).found;
      return found;
    }
    const Buffer<Ray> queue(device, rays);
    const Buffer<Hit> hits(device, rays.size());
    const Buffer<u32> instances(device, rays.size());
    accelerator.closest_hits(queue.view(), hits.view(), instances.view(), RayOrder::kScattered);
    std::ranges::transform(hits.download(), instances.download(), found.begin(),
                           [](const Hit& hit, u32 instance) { return InstanceHit{hit, instance}; });
    return found;
  }
};

INSTANTIATE_TEST_SUITE_P(On, Flattening, testing::Values("cpu", "cuda"),
                         [](const auto& instance) { return instance.param; });

TEST_P(Flattening, HitsNameTheFaceAndInstanceAsTheInstancesMoveAndComeAndGo) {
  test::Random random(1);
  MirroredGeometry geometry(device, two_globes());
  const std::unique_ptr<Accelerator> accelerator = make_accelerator(geometry);
  accelerator->bvh_for_costs();
  geometry.set_sphere(0, {vec3(2), 1});
  for (const u32 count : {12U, 12U, 5U, 0U, 30U, 257U, 3U}) {
    for (u32 i = 0; i < std::max<std::size_t>(count, geometry.host().instances.size()); ++i)
      geometry.set_instance(
          i, i < count ? globe_at(5.0F * random.cube(), 6 * random.unit(), random.direction()) : Instance{});
    geometry.upload();
    accelerator->update(geometry.take_changes());
    EXPECT_EQ(accelerator->bvh_for_costs().flat_runs != nullptr, count > 0 && count <= 256) << count;

    std::vector<Ray> rays(count > 256 ? 30 : 200);
    for (Ray& ray : rays) ray = {3.0F * random.cube(), kInfinity, random.direction(), 0};
    const std::vector<InstanceHit> found = search(*accelerator, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const InstanceHit expected = brute_force_hit(geometry.host(), rays[i]);
      EXPECT_EQ(found[i].hit.primitive, expected.hit.primitive) << count << " instances, ray " << i;
      if (expected.hit.primitive == kNone) continue;
      EXPECT_EQ(found[i].instance, expected.instance) << count << " instances, ray " << i;
    }
  }
}

TEST_P(Flattening, NoRaySlipsThroughACornerOfATurnedInstance) {
  Geometry start = two_globes();
  const vec3 centre(100, -7, 3);
  start.instances = {globe_at(centre, 1, {1, 2, 3})};
  const MirroredGeometry geometry(device, start);
  std::vector<Ray> rays;
  rays.reserve(start.vertices.size());
  for (const Vertex& vertex : start.vertices)
    rays.push_back({centre, 2, start.instances[0].to_world.vector(vertex.position), 0});
  for (const InstanceHit& found : search(*make_accelerator(geometry), rays))
    EXPECT_NEAR(found.hit.t, 1, 1e-4F);
}

TEST(FlatBvh, AnInstanceThatHasTurnedAroundIsStillSearchedFromTheFront) {
  Geometry start = two_globes();
  start.world = {};
  start.instances = {globe_at(vec3(0), 0, {0, 1, 0})};
  MirroredGeometry geometry(Device(), start);
  WideBvh trees(geometry);
  const auto tests = [&trees] {
    test::Random random(2);
    u32 sum = 0;
    for (int i = 0; i < 2000; ++i) {
      const Ray ray{vec3(0, 0, 3), kInfinity, normalize(0.6F * random.cube() - vec3(0, 0, 3)), 0};
      sum += walk_alone(trees.view(), ray, NoFilter{}).node_tests;
    }
    return sum;
  };
  const u32 before = tests();
  geometry.set_instance(0, globe_at(vec3(0), kPi, {0, 1, 0}));
  geometry.upload();
  trees.update(geometry.take_changes());
  // Searching the far side first would nearly double them.
  EXPECT_LT(tests(), 1.2 * before);
}

}  // namespace
}  // namespace lucida::kernels
