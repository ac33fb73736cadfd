#include <algorithm>
#include <array>
#include <optional>

#include "kernels/accel/accelerator.h"
#include "kernels/accel/embree_scene.h"
#include "kernels/accel/wide_bvh.h"

namespace lucida::kernels {
namespace {

EmbreeScene::Filter embree_filter(const FaceFilter& filter) {
  return {filter.flags, &filter, [](const void* context, const Ray& ray, const InstanceHit& candidate) {
            return static_cast<const FaceFilter*>(context)->accept(ray, candidate);
          }};
}

class EmbreeAccelerator final : public Accelerator {
 public:
  explicit EmbreeAccelerator(const MirroredGeometry& searched) : Accelerator(searched), scene_(searched) {}

  void trace_closest(const Device& /*stream*/, const RayQueue& rays, const FaceFilter& filter,
                     const HitQueue& hits, RayOrder /*order*/) const override {
    scene_.closest_hits({rays.rays, rays.length->count}, embree_filter(filter), hits);
  }

  void trace_shadows(const Device& /*stream*/, const RayQueue& rays, const FaceFilter& filter,
                     const ShadowPayloads& payloads) const override {
    constexpr u32 kRun = EmbreeScene::kMaxShadowRays;
    std::array<bool, kRun> blocked{};
    for (u32 first = 0; first < rays.length->count; first += kRun) {
      const u32 count = std::min(kRun, rays.length->count - first);
      scene_.any_hits({rays.rays + first, count}, embree_filter(filter), blocked);
      for (u32 i = 0; i < count; ++i) {
        const PathColor& light = payloads.lights[first + i];
        if (!blocked[i])
          payloads.radiance[light.path].add(unstopped_light(rays.rays[first + i], filter.flags, light.color));
      }
    }
  }

  void update(const GeometryChanges& changes) override {
    scene_.update(changes);
    if (cost_trees_) cost_trees_->update(changes);
  }

  BvhView bvh_for_costs() override {
    if (!cost_trees_) cost_trees_.emplace(geometry());
    return cost_trees_->view();
  }

 private:
  std::size_t tree_bytes() const override { return cost_trees_ ? cost_trees_->bytes() : 0; }

  EmbreeScene scene_;
  std::optional<WideBvh> cost_trees_;
};

}  // namespace

std::unique_ptr<Accelerator> make_embree_accelerator(const MirroredGeometry& geometry) {
  return std::make_unique<EmbreeAccelerator>(geometry);
}

}  // namespace lucida::kernels
