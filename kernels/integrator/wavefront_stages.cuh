// The kernels of the wavefront path tracer. Paths move between them through compact queues.
#pragma once

#include "kernels/accel/ray_queue.h"
#include "kernels/film/film.h"
#include "kernels/integrator/integrator.h"

namespace lucida {

constexpr int kStageBlock = 256;

struct PathQueue {
  Ray* rays;
  PathColor* throughputs;
  PathHistory* histories;
};

/// One bounce's queue lengths, and how much of each the trace kernel has claimed. All start at zero.
struct BounceCounters {
  QueueLength paths;
  QueueLength shadows;
};

struct Wave {
  Batch batch;
  PathQueue current;
  PathQueue next;
  Hit* hits;
  /// Null if the scene has no instances.
  u32* instances;
  Ray* shadow_rays;
  PathColor* shadow_colors;
  /// By path.
  PathRadiance* radiance;
  /// By path; null unless the film keeps guides.
  Aovs* guides;
  /// By bounce.
  BounceCounters* counters;
};

/// Gives each thread of the block that `wants` one a place in a queue, with one global atomic. All must call.
__device__ inline u32 enqueue(bool wants, u32* length) {
  constexpr int kWarps = kStageBlock / 32;
  __shared__ u32 starts[kWarps];
  const u32 lane = threadIdx.x % 32;
  const u32 votes = __ballot_sync(0xffffffffU, wants);
  if (lane == 0) starts[threadIdx.x / 32] = __popc(votes);
  __syncthreads();
  if (threadIdx.x == 0) {
    u32 total = 0;
    for (const u32 count : starts) total += count;
    u32 start = total > 0 ? atomicAdd(length, total) : 0;
    for (u32& entry : starts) {
      const u32 count = entry;
      entry = start;
      start += count;
    }
  }
  __syncthreads();
  const u32 place = starts[threadIdx.x / 32] + __popc(votes & ((1U << lane) - 1));
  __syncwarp();
  return place;
}

static __global__ void generate_stage(const __grid_constant__ RenderView view,
                                      const __grid_constant__ Wave wave) {
  const u32 path = blockIdx.x * kStageBlock + threadIdx.x;
  if (path == 0) wave.counters[0].paths.count = wave.batch.paths();
  if (path >= wave.batch.paths()) return;
  const u32 pixel = wave.batch.pixel(path);
  store_streaming(wave.current.rays + path,
                  view.lens.ray(pixel, Sampler(view.settings.sampling(), pixel, wave.batch.sample(path))));
}

template <Features kFeatures>
__global__ void __launch_bounds__(kStageBlock, kFeatures == Features::kClay ? 4 : 2)
    shade_stage(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave, int bounce) {
  const u32 count = wave.counters[bounce].paths.count;
  const bool remembers = view.samples_lights() || kFeatures != Features::kClay || wave.guides != nullptr;
  for (u32 first = blockIdx.x * kStageBlock; first < count; first += gridDim.x * kStageBlock) {
    const u32 i = first + threadIdx.x;
    u32 id = i;
    Path path;
    StepResult step;
    if (i < count) {
      path.ray = load(wave.current.rays + i);
      const InstanceHit found{load(wave.hits + i), wave.instances == nullptr ? kNone : wave.instances[i]};
      if (bounce > 0) {
        const PathColor throughput = load(wave.current.throughputs + i);
        path.throughput = throughput.color;
        id = throughput.path;
        if (remembers) path.history = load(wave.current.histories + i);
      }
      const u32 pixel = wave.batch.pixel(id);
      const Sampler sampler(view.settings.sampling(), pixel, wave.batch.sample(id));
      TrailStep* trail_step = nullptr;
      if (const u32 trail = wave.batch.trails.trail(pixel, wave.batch.sample(id));
          kFeatures != Features::kClay && trail != kNone) {
        const vec3 sum = bounce == 0 ? vec3(0) : wave.radiance[id].color;
        trail_step = wave.batch.trails.begin_step(trail, bounce, path.throughput, sum);
      }
      step = PathStep<kFeatures>(view, sampler, bounce, path,
                                 wave.guides == nullptr ? nullptr : wave.guides + id, trail_step)
                 .take(found);
      if (bounce == 0) {
        wave.radiance[id] = {step.emitted, step.alpha};
      } else if (step.emitted != vec3(0)) {
        wave.radiance[id].add(step.emitted);
      }
    }
    const u32 place = enqueue(step.continues, &wave.counters[bounce + 1].paths.count);
    if (step.continues) {
      store_streaming(wave.next.rays + place, path.ray);
      store_streaming(wave.next.throughputs + place, {path.throughput, id});
      if (remembers) store_streaming(wave.next.histories + place, path.history);
    }
    if (!view.samples_lights()) continue;
    const u32 shadow = enqueue(step.casts_shadow(), &wave.counters[bounce].shadows.count);
    if (step.casts_shadow()) {
      store_streaming(wave.shadow_rays + shadow, step.shadow_ray);
      store_streaming(wave.shadow_colors + shadow, {step.unshadowed, id});
    }
  }
}

static __global__ void film_stage(const __grid_constant__ Wave wave, Film film, u32* dropped) {
  const Batch& batch = wave.batch;
  const u32 i = blockIdx.x * kStageBlock + threadIdx.x;
  if (i >= batch.pixels) return;
  PixelSum sum;
  for (u32 sample = 0; sample < batch.samples; ++sample) {
    const u32 path = i * batch.samples + sample;
    const PathRadiance value = wave.radiance[path];
    batch.trails.end(batch.trails.trail(batch.nth_pixel(i), batch.first_sample + sample), value.color);
    if (wave.guides == nullptr) {
      sum.add({value.color, value.alpha});
    } else {
      sum.add({value.color, value.alpha}, load(wave.guides + path));
    }
  }
  sum.merge_into(film, batch, batch.nth_pixel(i));
  if (sum.dropped() > 0) atomicAdd(dropped, sum.dropped());
}

}  // namespace lucida
