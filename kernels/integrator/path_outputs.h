// What a path writes besides its radiance: its AOVs, and its vertices for training the guiding cache.
#pragma once

#include "kernels/film/aovs.h"
#include "kernels/guiding/path_records.h"
#include "kernels/integrator/path_state.h"

namespace lucida::kernels {

/// Each is null if the path keeps none.
struct PathOutputs {
  Aovs* aovs = nullptr;
  /// This vertex's.
  PathVertex* record = nullptr;
};

/// Only the first surface that is offered counts. `albedo` is as the camera sees it, through the path so far.
LUCIDA_HD void offer_aovs(Aovs* aovs, PathState& path, vec3 albedo, vec3 normal) {
  if (aovs == nullptr || path.history.has_aovs != 0) return;
  aovs->albedo = albedo;
  aovs->normal = normal;
  path.history.has_aovs = 1;
}

/// Light that is met before that surface is seen directly. Returns `light`.
LUCIDA_HD vec3 note_emission(Aovs* aovs, const PathState& path, vec3 light) {
  if (aovs != nullptr && path.history.has_aovs == 0) aovs->emitted += light;
  return light;
}

}  // namespace lucida::kernels
