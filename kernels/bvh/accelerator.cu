#include "kernels/bvh/accelerator.h"
#include "kernels/bvh/trace.cuh"
#include "kernels/bvh/wide_tree.h"
#include "kernels/exec/parallel.h"

namespace lucida {

Accelerator::Accelerator(const Device& device, Geometry geometry)
    : device_(device),
      world_(geometry.world),
      shapes_(geometry.shapes),
      vertices_(device, geometry.vertices),
      faces_(device, geometry.faces),
      placements_(device, geometry.placements),
      balls_(device, geometry.balls),
      counters_(device, 2) {
  if (!device.is_cuda()) {
    embree_ = std::make_unique<EmbreeScene>(std::move(geometry));
    return;
  }
  const WideTree tree = build_wide_tree(geometry);
  nodes_ = {device, tree.nodes};
  primitives_ = {device, tree.primitives};
  shape_roots_ = {device, tree.shape_roots};
}

void Accelerator::closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> placements, bool coherent) {
  if (embree_) {
    return parallel_for(rays.size, [&](std::size_t i) {
      const PlacedHit found = embree_->closest_hit(rays[i], {});
      hits[i] = found.hit;
      if (!placements.empty()) placements[i] = found.placement;
    });
  }
  const u32 counters[] = {static_cast<u32>(rays.size), 0};
  copy(device_, counters_.view(), {counters, 2});
  const ClosestHits<NoFilter> job{
      {rays.data, counters_.data(), counters_.data() + 1}, {}, hits.data, placements.data};
  const TraceSchedule schedule = coherent ? kCoherentRays : kScatteredRays;
  if (general()) {
    launch_trace<true>(device_, bvh(), job, schedule);
  } else {
    launch_trace<false>(device_, bvh(), job, schedule);
  }
}

}  // namespace lucida
