// The kernel that traces a queue of rays. Its warps stay resident, and a lane that finishes takes a new ray.
#pragma once

#include <algorithm>

#include "kernels/accel/ray_queue.h"
#include "kernels/accel/warp_walk.cuh"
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

/// On a multiprocessor, which leaves a thread 96 or 64 registers.
constexpr u32 resident_blocks(Tree tree) { return tree == Tree::kTlas ? 5 : 8; }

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

template <Tree kTree, class Job>
__global__ void __launch_bounds__(kTraceBlock, resident_blocks(kTree))
    trace(const __grid_constant__ BvhView bvh, const __grid_constant__ Job job, TraceSchedule schedule) {
  constexpr bool kObjects = kTree == Tree::kTlas;
  using Walk = Traversal<kTree, Job::kAnyHit>;
  const RayQueue& queue = job.queue;
  QueueLength* const length = kObjects ? queue.deferred.length : queue.length;
  __shared__ Group shared[kSharedLevels * kTraceBlock];
  Group spill[Walk::kStackSize - kSharedLevels];
  SplitStack stack{shared + threadIdx.x, spill};
  const u32 lane = threadIdx.x % 32;

  Walk walk{};
  u32 ray = kNone;
  u32 next = 0;  // the warp's claim is [next, end)
  u32 end = 0;
  int busy_floor = 32 - schedule.refill_lanes;
  const auto finish = [&](u32 done) {
    const bool deferred = !kObjects && walk.reaches_tlas(bvh);
    if (deferred) queue.deferred.entries[atomicAdd(&queue.deferred.length->count, 1)] = done;
    job.finish(done, deferred || Job::kAnyHit ? walk.result() : bvh.named(walk.result()), deferred);
  };
  for (;;) {
    const bool idle = !walk.busy();
    if (idle && ray != kNone) {
      finish(ray);
      ray = kNone;
    }
    if (busy_floor < 0) return;
    if (next >= end) {
      // A short queue is spread over all warps, since its time is that of the slowest one.
      const u32 count = length->count;
      const u32 chunk = min(kRayChunk, count / (gridDim.x * (kTraceBlock / 32)) + 1);
      if (lane == 0) next = atomicAdd(&length->claimed, chunk);
      next = __shfl_sync(kAllLanes, next, 0);
      end = min(next + chunk, count);
      if (next >= end) {  // the queue is empty: finish what is in hand
        if constexpr (!kObjects) break;
        busy_floor = -1;
      }
    }
    const u32 idle_lanes = __ballot_sync(kAllLanes, idle);
    const u32 mine = next + __popc(idle_lanes & ((1U << lane) - 1));
    next += __popc(idle_lanes);
    if (idle && mine < end) {
      ray = kObjects ? queue.deferred.entries[mine] : mine;
      if constexpr (kObjects && !Job::kAnyHit) {
        walk.start(bvh, load(queue.rays + ray), job.out.hits[ray]);
      } else {
        walk.start(bvh, load(queue.rays + ray));
      }
    }

    do {
      step_together(bvh, walk, stack, job.filter, queue.rays + ray, schedule.primitive_lanes);
    } while (__popc(__ballot_sync(kAllLanes, walk.busy())) > max(busy_floor, 0));
  }
  if constexpr (!kObjects) finish_together(bvh, walk, stack, job.filter, queue.rays, ray, finish);
}

template <Tree kTree, class Job>
void launch_pass(const Device& device, const BvhView& bvh, const Job& job, TraceSchedule schedule) {
  const u32 blocks =
      std::min(resident_blocks(kTree) * device.processors(), job.queue.width / kTraceBlock + 1);
  trace<kTree><<<blocks, kTraceBlock, 0, device.stream()>>>(bvh, job, schedule);
  check_launch("trace");
}

}  // namespace detail

/// Searches the world's tree for every ray, and then the TLAS, whose kernel is slower, for those that come
/// near it. A Job has a RayQueue `queue`, a `filter`, kAnyHit, and finish(index, hit, deferred), which is
/// called for a ray after each of its searches. Unless kAnyHit, that leaves the hit in `out.hits`.
template <class Job>
void launch_trace(const Device& device, const BvhView& bvh, const Job& job, TraceSchedule schedule) {
  detail::launch_pass<Tree::kWorld>(device, bvh, job, schedule);
  if (bvh.tlas.nodes != nullptr) detail::launch_pass<Tree::kTlas>(device, bvh, job, schedule);
}

}  // namespace lucida::kernels
