// A wave: paths that take each stage together, and the compact queues that carry them between stages.
#pragma once

#include <array>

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
};

struct BounceLengths {
  QueueLength paths;
  QueueLength shadows;
};

struct Wave {
  Batch batch;
  PathQueue current;
  PathQueue next;
  /// Those of `current`.
  HitQueue hits;
  /// Both are null unless lights are sampled.
  Ray* shadow_rays;
  PathColor* shadow_lights;
  /// By path.
  PathRadiance* radiance;
  /// By path; null unless the settings ask for them.
  Aovs* aovs;
  /// By bounce.
  BounceLengths* lengths;
  /// Counts the non-finite samples.
  u32* dropped;
};

class WaveBuffers {
 public:
  /// An empty wave with room for the batch. It lasts until the next call.
  Wave prepare(const Device& device, const RenderView& view, const Batch& batch);
  /// Waits for the wave, and gives its counts.
  BatchReport report() const;

 private:
  struct QueueBuffers {
    Buffer<Ray> rays;
    Buffer<PathColor> throughputs;
    Buffer<PathHistory> histories;
  };

  std::array<QueueBuffers, 2> queues_;
  Buffer<Hit> hits_;
  Buffer<u32> instances_;
  Buffer<Ray> shadow_rays_;
  Buffer<PathColor> shadow_lights_;
  Buffer<PathRadiance> radiance_;
  Buffer<Aovs> aovs_;
  Buffer<BounceLengths> lengths_;
  Buffer<u32> dropped_;
};

}  // namespace lucida::kernels
