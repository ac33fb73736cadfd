// The stages of the wavefront path tracer, as function objects that either back end launches over a wave.
#pragma once

#include "kernels/core/atomics.h"
#include "kernels/integrator/integrator.h"
#include "kernels/integrator/wave.h"

namespace lucida::kernels {

/// Threads a block on a GPU.
constexpr int kStageBlock = 256;

/// The place at the end of a queue for a caller that `wants` one. On a GPU all threads of the block must
/// call, and they share one global atomic. On the CPU a wave has one thread.
LUCIDA_HD u32 enqueue(bool wants, QueueLength& length) {
#ifdef __CUDA_ARCH__
  constexpr int kWarps = kStageBlock / 32;
  __shared__ u32 starts[kWarps];
  const u32 lane = threadIdx.x % 32;
  const u32 votes = __ballot_sync(0xffffffffU, wants);
  if (lane == 0) starts[threadIdx.x / 32] = __popc(votes);
  __syncthreads();
  if (threadIdx.x == 0) {
    u32 total = 0;
    for (const u32 count : starts) total += count;
    u32 start = total > 0 ? atomicAdd(&length.count, total) : 0;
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
#else
  return wants ? length.count++ : 0;
#endif
}

/// As PathRadiance::set().
LUCIDA_HD void store_color(PathColor* to, vec3 color, u32 path) {
#ifdef __CUDA_ARCH__
  store_streaming(to, {color, path});
#else
  for (int i = 0; i < 3; ++i) to->color[i] = color[i];
  to->path = path;
#endif
}

LUCIDA_HD Sampler path_sampler(const RenderView& view, const Batch& batch, u32 path) {
  return {view.settings.sampling(), batch.pixel(path), batch.sample(path)};
}

/// By path: queues its camera ray.
struct GenerateStage {
  LUCIDA_HD void operator()(const RenderView& view, const Wave& wave, u32 path) const {
    if (path == 0) wave.lengths[0].paths.count = wave.batch.paths();
    store_streaming(wave.current.rays + path,
                    view.lens.ray(wave.batch.pixel(path), path_sampler(view, wave.batch, path)));
  }
};

/// By entry of the current queue: shades its hit, and queues its next ray and its shadow ray.
template <Features kFeatures>
struct ShadeStage {
  int bounce;

  /// A GPU's last block also calls it past the queue's end, where it is not `live`.
  LUCIDA_HD void operator()(const RenderView& view, const Wave& wave, u32 entry, bool live,
                            const Lookahead* ahead = nullptr) const {
    // Clay that samples no lights needs no history, and is bound by memory.
    const bool remembers = view.samples_lights() || kFeatures != Features::kClay || wave.aovs != nullptr;
    u32 id = entry;
    PathState path{.bounce = bounce, .ahead = ahead};
    VertexResult result;
    if (live) {
      path.ray = load(wave.current.rays + entry);
      const InstanceHit found{load(wave.hits.hits + entry), wave.hits.instance(entry)};
      if (bounce > 0) {
        const PathColor throughput = load(wave.current.throughputs + entry);
        path.throughput = throughput.color;
        id = throughput.path;
        if (remembers) path.history = load(wave.current.histories + entry);
      }
      path.sampler = path_sampler(view, wave.batch, id);
      shade_vertex<kFeatures>(view, path, found, outputs(wave, path, id), result);
      if (bounce == 0) {
        wave.radiance[id].set(result.emitted, result.alpha);
      } else if (result.emitted != vec3(0)) {
        wave.radiance[id].add(result.emitted);
      }
    }
    const u32 place = enqueue(result.continues, wave.lengths[bounce + 1].paths);
    if (result.continues) {
      store_streaming(wave.next.rays + place, path.ray);
      store_color(wave.next.throughputs + place, path.throughput, id);
      if (remembers) store_streaming(wave.next.histories + place, path.history);
    }
    if (!view.samples_lights()) return;
    const u32 shadow = enqueue(result.direct.casts_shadow(), wave.lengths[bounce].shadows);
    if (result.direct.casts_shadow()) {
      store_streaming(wave.shadow_rays + shadow, result.direct.shadow_ray);
      store_color(wave.shadow_lights + shadow, result.direct.unshadowed, id);
    }
  }

  LUCIDA_HD PathOutputs outputs(const Wave& wave, const PathState& path, u32 id) const {
    PathOutputs out{wave.aovs == nullptr ? nullptr : wave.aovs + id};
    const Batch& batch = wave.batch;
    const u32 record = batch.records.record(batch.pixel(id), batch.sample(id));
    if (kFeatures == Features::kClay || record == kNone) return out;
    const vec3 gathered = bounce == 0 ? vec3(0) : wave.radiance[id].color;
    out.record = batch.records.begin_vertex(record, bounce, path.throughput, gathered);
    return out;
  }
};

/// By pixel of the batch: adds its finished paths to the film.
struct FilmStage {
  Film film;

  LUCIDA_HD void operator()(const RenderView& /*view*/, const Wave& wave, u32 n) const {
    const Batch& batch = wave.batch;
    const u32 pixel = batch.nth_pixel(n);
    PixelSum sum;
    for (u32 sample = 0; sample < batch.samples; ++sample) {
      const u32 path = n * batch.samples + sample;
      const PathRadiance value = wave.radiance[path];
      batch.records.end(batch.records.record(pixel, batch.first_sample + sample), value.color);
      if (wave.aovs == nullptr) {
        sum.add({value.color, value.alpha});
      } else {
        sum.add({value.color, value.alpha}, load(wave.aovs + path));
      }
    }
    sum.merge_into(film, batch, pixel);
    if (sum.dropped() > 0) atomic_add(*wave.dropped, sum.dropped());
  }
};

}  // namespace lucida::kernels
