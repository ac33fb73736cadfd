#include "kernels/accel/accelerator.h"
#include "kernels/accel/trace.cuh"
#include "kernels/accel/wide_bvh.h"

namespace lucida::kernels {
namespace {

/// The SBVH builder takes about 200 bytes of host memory a face, so larger scenes keep their first trees.
constexpr std::size_t kMaxSbvhFaces = 1 << 23;

/// The job of writing each ray's closest hit.
template <class Filter>
struct ClosestHits {
  static constexpr bool kAnyHit = false;

  RayQueue queue;
  Filter filter;
  HitQueue out;

  __device__ void finish(u32 ray, const InstanceHit& found, bool /*deferred*/) const {
    store_streaming(out.hits + ray, found.hit);
    if (out.instances != nullptr) out.instances[ray] = found.instance;
  }
};

/// The job of adding the light that shadow rays find unblocked.
template <class Filter>
struct UnblockedLight {
  static constexpr bool kAnyHit = true;

  RayQueue queue;
  Filter filter;
  ShadowPayloads payloads;

  __device__ void finish(u32 ray, const InstanceHit& found, bool deferred) const {
    if (deferred || found.hit.primitive != kNone) return;
    PathColor light = load(payloads.lights + ray);
    if constexpr (std::is_same_v<Filter, FaceFilter>)
      light.color = unstopped_light(queue.rays[ray], filter.flags, light.color);
    payloads.radiance[light.path].add_without_waiting(light.color);
  }
};

class WideBvhAccelerator final : public Accelerator {
 public:
  explicit WideBvhAccelerator(const MirroredGeometry& searched) : Accelerator(searched), trees_(searched) {
    if (searched.faces().size <= kMaxSbvhFaces) trees_.start_better_trees();
  }

  void trace_closest(const Device& stream, const RayQueue& rays, const FaceFilter& filter,
                     const HitQueue& hits, RayOrder order) const override {
    const TraceSchedule schedule = order == RayOrder::kCoherent ? kCoherentRays : kScatteredRays;
    if (filter.flags == 0)
      return launch_trace(stream, bvh(), ClosestHits<NoFilter>{rays, {}, hits}, schedule);
    launch_trace(stream, bvh(), ClosestHits<FaceFilter>{rays, filter, hits}, schedule);
  }

  void trace_shadows(const Device& stream, const RayQueue& rays, const FaceFilter& filter,
                     const ShadowPayloads& payloads) const override {
    if (filter.flags == 0)
      return launch_trace(stream, bvh(), UnblockedLight<NoFilter>{rays, {}, payloads}, kScatteredRays);
    launch_trace(stream, bvh(), UnblockedLight<FaceFilter>{rays, filter, payloads}, kScatteredRays);
  }

  void update(const GeometryChanges& changes) override { trees_.update(changes); }
  bool adopt_better_trees(bool wait) override { return trees_.adopt_better_trees(wait); }
  bool expects_better_trees() const override { return trees_.expects_better_trees(); }
  std::optional<BvhView> wide_bvh() const override { return bvh(); }
  BvhView bvh_for_costs() override { return bvh(); }

 private:
  std::size_t tree_bytes() const override { return trees_.bytes(); }

  BvhView bvh() const { return trees_.view(); }

  WideBvh trees_;
};

}  // namespace

std::unique_ptr<Accelerator> make_wide_bvh_accelerator(const MirroredGeometry& geometry) {
  return std::make_unique<WideBvhAccelerator>(geometry);
}

}  // namespace lucida::kernels
