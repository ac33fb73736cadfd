// One kernel takes photons all the way, so they need no queues. A lane whose photon has ended takes another.
#include "kernels/exec/check.h"
#include "kernels/integrator/photon_path.h"
#include "kernels/integrator/warp_search.cuh"

namespace lucida::kernels {
namespace {

constexpr u32 kPhotonBlocksPerProcessor = 16;
/// Lanes wait for new photons until this many do, since the others wait while they leave the light.
constexpr u32 kLeastIdleLanes = 16;

__global__ void __launch_bounds__(WarpSearch::kWarp, kPhotonBlocksPerProcessor)
    run_photons(const __grid_constant__ RenderView view, const __grid_constant__ BvhView bvh,
                const __grid_constant__ PhotonRun run, QueueLength* counters) {
  LoneStack stack;
  const WarpSearch search{bvh, view.scene, stack};
  PhotonPath photon;
  bool live = false;
  u32 rays = 0;
  for (bool more = true; more || WarpSearch::any(live);) {
    if (const u32 idle = __ballot_sync(kAllLanes, !live); more && __popc(idle) >= kLeastIdleLanes) {
      u32 first = threadIdx.x == 0 ? run.first + atomicAdd(&counters->claimed, __popc(idle)) : 0;
      first = __shfl_sync(kAllLanes, first, 0);
      const u32 index = first + __popc(idle & ((1U << threadIdx.x) - 1));
      if (!live && index < run.end) live = photon.start(view, run, index);
      more = first + __popc(idle) < run.end;
    }
    rays += __popc(__ballot_sync(kAllLanes, live));
    const InstanceHit found = search.find<false>(live, photon.ray(), view.bounce_flags);
    if (live) live = photon.advance(view, run, found);
  }
  if (threadIdx.x == 0) atomicAdd(&counters->count, rays);
}

}  // namespace

void trace_photons_on_gpu(const RenderView& view, const Accelerator& accelerator, const PhotonRun& run,
                          QueueLength* counters) {
  const Device& device = accelerator.device();
  set_bytes(device, View<QueueLength>{counters, 1}, 0);
  run_photons<<<kPhotonBlocksPerProcessor * device.processors(), WarpSearch::kWarp, 0, device.stream()>>>(
      view, accelerator.wide_bvh().value(), run, counters);
  check_launch("run_photons");
}

}  // namespace lucida::kernels
