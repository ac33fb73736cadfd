// The end of a wave on a GPU. Late bounces have so few paths that each stage would only wait for its slowest
// ray, so one thread takes a path through all of them.
#pragma once

#include "kernels/accel/lone_walk.h"
#include "kernels/integrator/shading_key.h"
#include "kernels/integrator/wavefront_stages.h"

namespace lucida::kernels {

/// By entry of the current queue. It does the arithmetic of the other stages in their order, so the bounce at
/// which it takes over does not change the picture. As a template it costs the host compiler nothing.
template <class Trees = BvhView>
struct TailStage {
  Trees bvh;
  /// Not 0.
  int bounce;

  LUCIDA_HD void operator()(const RenderView& view, const Wave& wave, u32 entry) const {
    PathState path{.bounce = bounce};
    const bool history = view.features != Features::kClay || keeps_history<Features::kClay>(view, wave);
    const u32 id = load_path(view, wave, entry, history, path);
    // One for both rays: the driver sets aside the largest kernel's stack for every thread that fits the GPU.
    LoneStack stack;
    for (;;) {
      const InstanceHit found =
          walk_alone<false>(bvh, path.ray, FaceFilter{view.bounce_flags, view.scene}, stack).found;
      VertexResult result;
      if (view.features == Features::kClay) {
        shade_path<Features::kClay>(view, wave, id, path, found, result);
      } else if (view.features == Features::kBasic ||
                 (view.mixes_features() &&
                  shading_key(view, path.ray, found, path.history.inside) < kFirstFullKey)) {
        shade_path<Features::kBasic>(view, wave, id, path, found, result);
      } else {
        shade_path<Features::kAll>(view, wave, id, path, found, result);
      }
      if (result.direct.casts_shadow()) {
        atomic_add(wave.lengths[path.bounce].shadows.count, 1);
        const FaceFilter filter{view.shadow_flags, view.scene};
        if (walk_alone<true>(bvh, result.direct.shadow_ray, filter, stack).found.hit.primitive == kNone)
          wave.radiance[id].add(result.direct.unshadowed);
      }
      if (!result.continues) return;
      atomic_add(wave.lengths[++path.bounce].paths.count, 1);
    }
  }
};

}  // namespace lucida::kernels
