// The end of a wave on a GPU. Late bounces have so few paths that each stage would only wait for its slowest
// ray, so one thread takes a path through all of them.
#pragma once

#include "kernels/integrator/shading_key.h"
#include "kernels/integrator/wavefront_stages.h"

namespace lucida::kernels {

/// Takes an entry of the current queue from `bounce`, which is not 0, to its path's end. It does the
/// arithmetic of the other stages in their order, so that bounce does not change the picture. All of a warp's
/// lanes call it, and those that are not `live` help the others with their rays. A Search has:
///   find<kAnyHit>(wanted, ray, flags)   the ray's hit, if this lane wants one
///   last_ray()                          that ray, as its search has left it
///   any(condition)                      true if it is in any lane
template <bool kPhotons, class Search>
LUCIDA_HD void finish_path(const RenderView& view, const Wave& wave, int bounce, u32 entry, bool live,
                           Search& search) {
  PathState path{.bounce = bounce};
  const bool history = view.features != Features::kClay || keeps_history<Features::kClay>(view, wave);
  const u32 id = live ? load_path(view, wave, entry, history, path) : kNone;
  for (; search.any(live); ++path.bounce) {
    const InstanceHit found = search.template find<false>(live, path.ray, view.bounce_flags);
    VertexResult result;
    if (live) {
      if (!kPhotons && view.features == Features::kClay) {
        shade_path<Features::kClay, false>(view, wave, id, path, found, result);
      } else if (view.features == Features::kBasic ||
                 (view.mixes_features() &&
                  shading_key(view, path.ray, found, path.history.inside) < kFirstFullKey)) {
        shade_path<Features::kBasic, kPhotons>(view, wave, id, path, found, result);
      } else {
        shade_path<Features::kAll, kPhotons>(view, wave, id, path, found, result);
      }
    }
    const DirectLight& direct = result.direct;
    const InstanceHit blocker =
        search.template find<true>(direct.casts_shadow(), direct.shadow_ray, view.shadow_flags);
    if (direct.casts_shadow()) {
      atomic_add(wave.lengths[path.bounce].shadows.count, 1);
      if (blocker.hit.primitive == kNone)
        wave.radiance[id].add(unstopped_light(search.last_ray(), view.shadow_flags, direct.unshadowed));
    }
    live = result.continues;
    if (live) atomic_add(wave.lengths[path.bounce + 1].paths.count, 1);
  }
}

}  // namespace lucida::kernels
