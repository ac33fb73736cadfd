// The kernel that sorts a bounce's hits and shades them.
#pragma once

#include "kernels/exec/check.h"
#include "kernels/integrator/gpu_stages.h"
#include "kernels/integrator/shading_key.h"

namespace lucida::kernels {

struct ShadingJob {
  int bounce;
  /// Without entries, all of the current queue.
  DeferredQueue source;
  ShadingGrid grid;

  __device__ u32 entry(u32 index) const { return source.entries == nullptr ? index : source.entries[index]; }
};

inline __device__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Also asks the cache for the rest of the entry, which shading will read out of order.
inline __device__ u32 key_of(const RenderView& view, const Wave& wave, int bounce, u32 entry) {
  const PathQueue& queue = wave.current;
  prefetch(queue.rays + entry);
  if (bounce > 0) {
    prefetch(queue.throughputs + entry);
    prefetch(queue.histories + entry);
  }
  const InstanceHit found{load(wave.hits.hits + entry), wave.hits.instance(entry)};
  const bool needs_ray = view.settings.ground.mode != Ground::Mode::kOff || view.lights.has_sized();
  const u32 inside = view.features == Features::kAll && bounce > 0 ? queue.histories[entry].inside
                                                                   : view.camera_interior.solid;
  return shading_key(view, needs_ray ? load(queue.rays + entry) : Ray{}, found, inside);
}

/// A counting sort by the whole block. It fills `order` with the numbers below `count`, by the keys of the
/// entries from `first` on, and returns how many have a key below kFirstFullKey.
inline __device__ u32 sort_chunk(const RenderView& view, const Wave& wave, const ShadingJob& job, u32 first,
                                 u32 count, u16* order) {
  static_assert(kShadingKeys == 32, "a warp adds up the counts");
  static_assert(kShadingKeys * kMostShadingChunk <= 1 << 16);
  __shared__ u32 counts[kShadingKeys];
  __shared__ u16 ranked_keys[kMostShadingChunk];
  __syncthreads();
  if (threadIdx.x < kShadingKeys) counts[threadIdx.x] = 0;
  __syncthreads();
  for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
    const u32 key = key_of(view, wave, job.bounce, job.entry(first + i));
    ranked_keys[i] = atomicAdd(counts + key, 1) * kShadingKeys + key;
  }
  __syncthreads();
  const u32 lane = threadIdx.x % 32;
  u32 end = counts[lane];
  for (u32 step = 1; step < 32; step *= 2) {
    const u32 earlier = __shfl_up_sync(~0U, end, step);
    if (lane >= step) end += earlier;
  }
  const u32 start = end - counts[lane];
  for (u32 i = threadIdx.x; i - lane < count; i += blockDim.x) {
    const u32 ranked = i < count ? ranked_keys[i] : 0;
    const u32 place = __shfl_sync(~0U, start, ranked % kShadingKeys) + ranked / kShadingKeys;
    if (i < count) order[place] = i;
  }
  __syncthreads();
  return __shfl_sync(~0U, start, kFirstFullKey);
}

/// With Features::kBasic, it leaves the hits that need more in the wave's deferred queue.
template <Features kFeatures, bool kPhotons, bool kGuided>
__global__ void __launch_bounds__(kMostShadingThreads, kFeatures == Features::kClay ? 2 : 1)
    shade(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
          const __grid_constant__ ShadingJob job) {
  __shared__ u16 order[kMostShadingChunk];
  const u32 lane = threadIdx.x % 32;
  const u32 chunk = job.grid.chunk;
  // Camera rays are in the order of their pixels, which is as good.
  const bool sorts = kFeatures != Features::kClay && (job.bounce > 0 || view.features == Features::kAll);
  for (u32 first = blockIdx.x * chunk; first < job.source.length->count; first += gridDim.x * chunk) {
    const u32 count = min(chunk, job.source.length->count - first);
    const u32 basic = sorts ? sort_chunk(view, wave, job, first, count, order) : count;
    const u32 shaded = kFeatures == Features::kBasic ? basic : count;
    for (u32 i = shaded + threadIdx.x; i < count; i += blockDim.x)
      wave.deferred[atomicAdd(&wave.lengths[job.bounce].deferred_hits.count, 1)] = first + order[i];
    for (u32 i = threadIdx.x; i - lane < shaded; i += blockDim.x) {
      const bool live = i < shaded;
      ShadeStage<kFeatures, kPhotons, kGuided>{job.bounce}(
          view, wave, live ? job.entry(first + (sorts ? order[i] : i)) : 0, live);
    }
  }
}

template <Features kFeatures, bool kPhotons, bool kGuided = true>
void launch_shade(const Device& device, const RenderView& view, const Wave& wave, const ShadingJob& job) {
  shade<kFeatures, kPhotons, kGuided>
      <<<job.grid.blocks, job.grid.threads, 0, device.stream()>>>(view, wave, job);
  check_launch("shade");
}

template <bool kPhotons>
void launch_shading(const Device& device, const RenderView& view, const Wave& wave, int bounce,
                    const ShadingGrid& grid, const ShadingGrid& deferred_grid) {
  BounceLengths* lengths = wave.lengths + bounce;
  ShadingJob job{bounce, {nullptr, &lengths->paths}, grid};
  if constexpr (!kPhotons) {
    if (view.features == Features::kClay)
      return launch_shade<Features::kClay, false>(device, view, wave, job);
    if (view.features == Features::kFog) return launch_shade<Features::kFog, false>(device, view, wave, job);
  }
  if (view.features == Features::kBasic || view.mixes_features()) {
    // Without guiding it spills no registers. Photons are too rare in such pictures to earn a kernel.
    const bool guided = view.guiding_cache.cells != nullptr || wave.batch.records.samples > 0;
    const auto launch = guided ? launch_shade<Features::kBasic, kPhotons>
                               : launch_shade<Features::kBasic, kPhotons, kPhotons>;
    launch(device, view, wave, job);
    job = {bounce, {wave.deferred, &lengths->deferred_hits}, deferred_grid};
  }
  if (view.features >= Features::kFog) launch_shade<Features::kAll, kPhotons>(device, view, wave, job);
}

}  // namespace lucida::kernels
