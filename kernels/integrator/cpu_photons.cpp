#include <array>
#include <atomic>

#include "kernels/exec/parallel.h"
#include "kernels/integrator/photon_path.h"

namespace lucida::kernels {
namespace {

/// A core traces this many together.
constexpr u32 kPhotonGroup = 128;

u64 trace_photon_group(const RenderView& view, const Accelerator& accelerator, const PhotonRun& run,
                       u32 first) {
  std::array<PhotonPath, kPhotonGroup> photons;
  std::array<Ray, kPhotonGroup> rays{};
  std::array<Hit, kPhotonGroup> hits{};
  std::array<u32, kPhotonGroup> instances{};
  std::array<u32, kPhotonGroup> live{};
  u32 count = 0;
  for (u32 i = 0; i < std::min(kPhotonGroup, run.end - first); ++i) {
    if (photons[i].start(view, run, first + i)) live[count++] = i;
  }
  u64 traced = 0;
  while (count > 0) {
    for (u32 i = 0; i < count; ++i) rays[i] = photons[live[i]].ray();
    QueueLength length{std::exchange(count, 0), 0};
    accelerator.trace_closest(accelerator.device(), {rays.data(), &length}, {view.bounce_flags, view.scene},
                              {hits.data(), instances.data()}, RayOrder::kScattered);
    for (u32 i = 0; i < length.count; ++i) {
      if (photons[live[i]].advance(view, run, {hits[i], instances[i]})) live[count++] = live[i];
    }
    traced += length.count;
  }
  return traced;
}

}  // namespace

u64 trace_photons_on_cpu(const RenderView& view, const Accelerator& accelerator, const PhotonRun& run) {
  std::atomic<u64> rays = 0;
  parallel_for(ceil_div(run.end - run.first, kPhotonGroup), [&](std::size_t group) {
    rays += trace_photon_group(view, accelerator, run, run.first + static_cast<u32>(group) * kPhotonGroup);
  });
  return rays;
}

}  // namespace lucida::kernels
