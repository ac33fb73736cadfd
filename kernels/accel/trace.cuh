// The kernel that traces a queue of rays. Its warps stay resident, and a lane that finishes takes a new ray.
#pragma once

#include "kernels/accel/ray_queue.h"
#include "kernels/accel/traversal.h"
#include "kernels/exec/check.h"
#include "kernels/exec/device.h"

namespace lucida::kernels {

/// How a warp trades idle lanes against the cost of putting them to work.
struct TraceSchedule {
  /// Take new rays once this many lanes are idle.
  int refill_lanes;
  /// Test primitives once this many in 32 of the busy lanes wait for it.
  int primitive_lanes;
};

/// Neighbouring camera rays take the same way, and are best kept in step.
constexpr TraceSchedule kCoherentRays{32, 4};
constexpr TraceSchedule kScatteredRays{8, 10};

namespace detail {

constexpr int kTraceBlock = 128;
constexpr int kSharedLevels = 8;
/// A warp claims up to this many rays with one atomic.
constexpr u32 kRayChunk = 64;
constexpr u32 kAllLanes = 0xffffffffU;

/// The first levels are in shared memory; few rays reach the rest.
struct SplitStack {
  Group* shared;
  Group* spill;

  __device__ void put(int level, Group group) const {
    if (level < kSharedLevels) {
      shared[level * kTraceBlock] = group;
    } else {
      spill[level - kSharedLevels] = group;
    }
  }
  __device__ Group get(int level) const {
    if (level < kSharedLevels) return shared[level * kTraceBlock];
    return spill[level - kSharedLevels];
  }
};

template <bool kGeneral, class Job>
__global__ void __launch_bounds__(kTraceBlock, kGeneral ? 5 : 8)
    trace(const __grid_constant__ BvhView bvh, const __grid_constant__ Job job, TraceSchedule schedule) {
  using Walk = Traversal<kGeneral, Job::kAnyHit>;
  __shared__ Group shared[kSharedLevels * kTraceBlock];
  Group spill[Walk::kStackSize - kSharedLevels];
  SplitStack stack{shared + threadIdx.x, spill};
  const u32 lane = threadIdx.x % 32;

  Walk walk;
  walk.stop();
  u32 ray = kNone;
  u32 next = 0;  // the warp's claim is [next, end)
  u32 end = 0;
  int busy_floor = 32 - schedule.refill_lanes;
  for (;;) {
    const bool idle = !walk.has_node() && !walk.has_primitive();
    if (idle && ray != kNone) {
      job.finish(ray, walk.result());
      ray = kNone;
    }
    if (busy_floor < 0) return;
    if (next >= end) {
      // A short queue is spread over all warps, since its time is that of the slowest one.
      const u32 count = job.queue.length->count;
      const u32 chunk = min(kRayChunk, count / (gridDim.x * (kTraceBlock / 32)) + 1);
      if (lane == 0) next = atomicAdd(&job.queue.length->claimed, chunk);
      next = __shfl_sync(kAllLanes, next, 0);
      end = min(next + chunk, count);
      if (next >= end) busy_floor = -1;  // the queue is empty: finish what is in hand
    }
    const u32 idle_lanes = __ballot_sync(kAllLanes, idle);
    const u32 mine = next + __popc(idle_lanes & ((1U << lane) - 1));
    next += __popc(idle_lanes);
    if (idle && mine < end) {
      ray = mine;
      walk.start(bvh, load(&job.queue.rays[ray]));
    }

    int busy = 0;
    do {
      if (walk.has_node() && !walk.has_primitive()) walk.test_node(bvh, stack);
      walk.resume(bvh, stack);
      int waiting = __popc(__ballot_sync(kAllLanes, walk.has_primitive()));
      busy = __popc(__ballot_sync(kAllLanes, walk.has_node() || walk.has_primitive()));
      while (waiting > 0 && waiting * 32 >= schedule.primitive_lanes * busy) {
        if (walk.has_primitive()) {
          walk.test_primitive(bvh, stack, job.filter);
          if constexpr (kGeneral) walk.resume(bvh, stack);
        }
        waiting = __popc(__ballot_sync(kAllLanes, walk.has_primitive()));
      }
      busy = __popc(__ballot_sync(kAllLanes, walk.has_node() || walk.has_primitive()));
    } while (busy > max(busy_floor, 0));
  }
}

}  // namespace detail

/// A Job has a RayQueue `queue`, a `filter`, kAnyHit, and finish(index, hit), which is called once for each
/// ray.
template <bool kGeneral, class Job>
void launch_trace(const Device& device, const BvhView& bvh, const Job& job, TraceSchedule schedule) {
  const auto kernel = detail::trace<kGeneral, Job>;
  int blocks = 0;
  LUCIDA_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, detail::kTraceBlock, 0));
  kernel<<<blocks * device.processors(), detail::kTraceBlock, 0, device.stream()>>>(bvh, job, schedule);
  check_launch("trace");
}

}  // namespace lucida::kernels
