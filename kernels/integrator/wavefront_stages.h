// The stages of the wavefront path tracer, as function objects that either back end launches over a wave.
#pragma once

#include "kernels/core/atomics.h"
#include "kernels/integrator/integrator.h"
#include "kernels/integrator/wave.h"

namespace lucida::kernels {

/// The places at the ends of two queues, for a caller that wants one in either. On a GPU all threads of the
/// warp must call, and they wait for one pair of atomics. On the CPU a wave has one thread.
LUCIDA_HD glm::uvec2 enqueue(bool wants_x, QueueLength& x, bool wants_y, QueueLength& y) {
#ifdef __CUDA_ARCH__
  const u32 lane = threadIdx.x % 32;
  const u32 votes_x = __ballot_sync(~0U, wants_x);
  const u32 votes_y = __ballot_sync(~0U, wants_y);
  const u32 count = __popc(lane == 0 ? votes_x : votes_y);
  const u32 start = lane < 2 && count > 0 ? atomicAdd(lane == 0 ? &x.count : &y.count, count) : 0;
  const u32 below = (1U << lane) - 1;
  return {__shfl_sync(~0U, start, 0) + __popc(votes_x & below),
          __shfl_sync(~0U, start, 1) + __popc(votes_y & below)};
#else
  return {wants_x ? x.count++ : 0, wants_y ? y.count++ : 0};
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

/// Clay that samples no lights needs no history, and is bound by memory.
template <Features kFeatures>
LUCIDA_HD bool keeps_history(const RenderView& view, const Wave& wave) {
  return kFeatures != Features::kClay || view.samples_lights() || wave.aovs != nullptr;
}

/// Fills in a path whose bounce is set from an entry of the current queue, and returns its number.
LUCIDA_HD u32 load_path(const RenderView& view, const Wave& wave, u32 entry, bool history, PathState& path) {
  u32 id = entry;
  path.ray = load(wave.current.rays + entry);
  if (path.bounce > 0) {
    const PathColor throughput = load(wave.current.throughputs + entry);
    path.throughput = throughput.color;
    id = throughput.path;
    if (history) path.history = load(wave.current.histories + entry);
    if (path.history.has_optics != 0) path.optics = load(wave.current.optics + entry);
  } else if (view.camera_interior.solid != 0) {
    path.enter(view.camera_interior);
    path.throughput /= radiance_scale(view.scene, view.camera_interior.solid);
  }
  path.sampler = path_sampler(view, wave.batch, id);
  return id;
}

template <Features kFeatures>
LUCIDA_HD PathOutputs path_outputs(const Wave& wave, const PathState& path, u32 id) {
  PathOutputs out{wave.aovs == nullptr ? nullptr : wave.aovs + id};
  const Batch& batch = wave.batch;
  const u32 record = batch.records.record(batch.pixel(id), batch.sample(id));
  if (kFeatures == Features::kClay || !path.guidable || record == kNone) return out;
  const vec3 gathered = path.bounce == 0 ? vec3(0) : wave.radiance[id].color;
  out.record = batch.records.begin_vertex(record, path.bounce, path.throughput, gathered);
  return out;
}

/// shade_vertex() for path number `id`, which gains the light that is emitted there.
template <Features kFeatures, bool kPhotons>
LUCIDA_HD void shade_path(const RenderView& view, const Wave& wave, u32 id, PathState& path,
                          const InstanceHit& found, VertexResult& result) {
  shade_vertex<kFeatures, kPhotons>(view, path, found, path_outputs<kFeatures>(wave, path, id), result);
  if (path.bounce == 0) {
    wave.radiance[id].set(result.emitted, result.alpha);
  } else if (result.emitted != vec3(0)) {
    PathRadiance& radiance = wave.radiance[id];
    kFeatures == Features::kClay ? radiance.add(result.emitted)
                                 : radiance.add_without_waiting(result.emitted);
  }
}

/// By entry of the current queue: shades its hit, and queues its next ray and its shadow ray.
template <Features kFeatures, bool kPhotons, bool kGuided = true>
struct ShadeStage {
  int bounce;

  /// A GPU's warp also calls it past the queue's end, where it is not `live`.
  LUCIDA_HD void operator()(const RenderView& view, const Wave& wave, u32 entry, bool live,
                            const Lookahead* ahead = nullptr) const {
    const bool history = keeps_history<kFeatures>(view, wave);
    u32 id = entry;
    PathState path{.bounce = bounce, .ahead = ahead, .guidable = kGuided};
    VertexResult result;
    if (live) {
      const InstanceHit found{load(wave.hits.hits + entry), wave.hits.instance(entry)};
      id = load_path(view, wave, entry, history, path);
      shade_path<kFeatures, kPhotons>(view, wave, id, path, found, result);
    }
    const bool casts_shadow = result.direct.casts_shadow();
    const glm::uvec2 places =
        enqueue(result.continues, wave.lengths[bounce + 1].paths, casts_shadow, wave.lengths[bounce].shadows);
    if (result.continues) {
      store_streaming(wave.next.rays + places.x, path.ray);
      store_color(wave.next.throughputs + places.x, path.throughput, id);
      path.history.has_optics = (kFeatures != Features::kAll && !kPhotons) || path.optics.empty() ? 0 : 1;
      if (path.history.has_optics != 0) store_streaming(wave.next.optics + places.x, path.optics);
      if (history) store_streaming(wave.next.histories + places.x, path.history);
    }
    if (casts_shadow) {
      store_streaming(wave.shadow_rays + places.y, result.direct.shadow_ray);
      store_color(wave.shadow_lights + places.y, result.direct.unshadowed, id);
    }
  }
};

/// By pixel of the batch: adds its finished paths to the film.
struct FilmStage {
  Film film;

  LUCIDA_HD void operator()(const RenderView& /*view*/, const Wave& wave, u32 n) const {
    merge(wave, n, sum_samples(wave, n, 0, 1));
  }

  /// Of every `step`th sample, from `first` on.
  static LUCIDA_HD PixelSum sum_samples(const Wave& wave, u32 n, u32 first, u32 step) {
    const Batch& batch = wave.batch;
    const u32 pixel = batch.nth_pixel(n);
    PixelSum sum;
    for (u32 sample = first; sample < batch.samples; sample += step) {
      const u32 path = n * batch.samples + sample;
      const PathRadiance value = wave.radiance[path];
      batch.records.end(batch.records.record(pixel, batch.first_sample + sample), value.color);
      if (wave.aovs == nullptr) {
        sum.add({value.color, value.alpha});
      } else {
        sum.add({value.color, value.alpha}, load(wave.aovs + path));
      }
    }
    return sum;
  }

  LUCIDA_HD void merge(const Wave& wave, u32 n, const PixelSum& sum) const {
    sum.merge_into(film, wave.batch, wave.batch.nth_pixel(n));
    if (sum.dropped() > 0) atomic_add(*wave.dropped, sum.dropped());
  }
};

}  // namespace lucida::kernels
