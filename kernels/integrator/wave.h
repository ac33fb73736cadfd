// A wave: paths that take each stage together, and the compact queues that carry them between stages.
#pragma once

#include <span>

#include "kernels/accel/ray_queue.h"
#include "kernels/exec/buffer.h"
#include "kernels/film/film.h"
#include "kernels/integrator/path_state.h"
#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

struct PathQueue {
  Ray* rays;
  PathColor* throughputs;
  PathHistory* histories;
  /// Null if the scene has no casters.
  PathOptics* optics;
};

struct BounceLengths {
  QueueLength paths;
  QueueLength shadows;
  /// On a GPU: the rays of those two that come near the TLAS, and the hits that need Features::kAll.
  QueueLength deferred_paths;
  QueueLength deferred_shadows;
  QueueLength deferred_hits;
  /// The first bounce's is the wave's.
  u32 dropped;
};

struct Wave {
  Batch batch;
  PathQueue current;
  PathQueue next;
  /// Those of `current`.
  HitQueue hits;
  /// Entries of `current`: the deferred paths, and later the deferred hits.
  u32* deferred;
  /// All three are null unless lights are sampled.
  Ray* shadow_rays;
  PathColor* shadow_lights;
  u32* deferred_shadows;
  /// By path.
  PathRadiance* radiance;
  /// By path; null unless the settings ask for them.
  Aovs* aovs;
  /// By bounce.
  BounceLengths* lengths;
  /// Counts the non-finite samples.
  u32* dropped;
};

/// About 216 bytes a path, 32 more with casters, and 48 more with AOVs.
std::size_t wave_bytes(const RenderView& view, std::size_t paths);
/// Lays a wave for the batch out in `memory`, and queues the emptying of its queues.
Wave empty_wave(const Device& device, std::byte* memory, const RenderView& view, const Batch& batch);
View<BounceLengths> wave_lengths(const RenderView& view, const Wave& wave);
/// The counts of a finished wave.
BatchReport wave_report(std::span<const BounceLengths> bounces);

/// The memory of one wave at a time, on the CPU.
class WaveBuffers {
 public:
  /// An empty wave with room for the batch. It lasts until the next call.
  Wave prepare(const Device& device, const RenderView& view, const Batch& batch);
  BatchReport report() const;

 private:
  Buffer<std::byte> memory_;
  View<BounceLengths> lengths_;
};

}  // namespace lucida::kernels
