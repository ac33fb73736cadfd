#include "kernels/accel/accelerator.h"
#include "kernels/accel/trace.cuh"
#include "kernels/exec/parallel.h"

namespace lucida {

void Accelerator::closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> instances, bool coherent) {
  if (embree_) {
    return parallel_for(rays.size, [&](std::size_t i) {
      const InstanceHit found = embree_->closest_hit(rays[i], {});
      hits[i] = found.hit;
      if (!instances.empty()) instances[i] = found.instance;
    });
  }
  const u32 counters[] = {static_cast<u32>(rays.size), 0};
  copy(device_, counters_.view(), {counters, 2});
  const ClosestHits<NoFilter> job{
      {rays.data, counters_.data(), counters_.data() + 1}, {}, hits.data, instances.data};
  const TraceSchedule schedule = coherent ? kCoherentRays : kScatteredRays;
  if (general()) {
    launch_trace<true>(device_, bvh(), job, schedule);
  } else {
    launch_trace<false>(device_, bvh(), job, schedule);
  }
}

}  // namespace lucida
