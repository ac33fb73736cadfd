// Traces some of a pass's photons, on either back end.
#pragma once

#include "kernels/accel/accelerator.h"

namespace lucida::kernels {

struct RenderView;

/// What a photon of a trial would have done for the picture, had it been the only one.
struct PhotonScore {
  /// The irradiance that it gives its voxels, as far as those are in view.
  float shown = 0;
  /// The most that a camera path would bring back if it came the same way. Infinite if none can.
  float radiance = 0;
  float flux = 0;
  float deposits = 0;
  bool in_view = false;

  LUCIDA_HD void add(const PhotonScore& other) {
    *this = {shown + other.shown, glm::max(radiance, other.radiance), flux + other.flux,
             deposits + other.deposits, in_view || other.in_view};
  }
};

struct PhotonRun {
  /// The photons [first, end) of `total`.
  u32 first = 0;
  u32 end = 0;
  u32 total = 0;
  u32 seed = 0;
  /// Photon i takes the bin that holds (i + offset) / total.
  float offset = 0.5F;
  /// By photon, and zero at first. If not null, this is a trial, and the view's map stays as it is.
  PhotonScore* scores = nullptr;
};

/// Returns the number of rays.
u64 trace_photons_on_cpu(const RenderView& view, const Accelerator& accelerator, const PhotonRun& run);
/// Queued on the device's stream. `counters` is scratch, and then holds the number of rays in its count.
void trace_photons_on_gpu(const RenderView& view, const Accelerator& accelerator, const PhotonRun& run,
                          QueueLength* counters);

}  // namespace lucida::kernels
