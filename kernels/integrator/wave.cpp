#include "kernels/integrator/wave.h"

#include <bit>

namespace lucida::kernels {

Wave WaveBuffers::prepare(const Device& device, const RenderView& view, const Batch& batch) {
  // In powers of two, so that batches of changing size seldom allocate.
  const auto room = [&](auto& buffer, bool needed = true) {
    if (needed) buffer.reserve(device, std::bit_ceil(batch.paths()));
    return needed ? buffer.data() : nullptr;
  };
  const auto queue = [&](QueueBuffers& q) {
    return PathQueue{room(q.rays), room(q.throughputs), room(q.histories)};
  };
  lengths_.reserve(device, view.settings.max_bounces + 2);
  lengths_.zero();
  dropped_.reserve(device, 1);
  dropped_.zero();
  return {batch,
          queue(queues_[0]),
          queue(queues_[1]),
          {room(hits_), room(instances_, view.scene.instances != nullptr)},
          room(shadow_rays_, view.samples_lights()),
          room(shadow_lights_, view.samples_lights()),
          room(radiance_),
          room(aovs_, view.settings.aovs),
          lengths_.data(),
          dropped_.data()};
}

BatchReport WaveBuffers::report() const {
  BatchReport report{.nonfinite_samples = dropped_.download()[0]};
  for (const BounceLengths& lengths : lengths_.download())
    report.rays += lengths.paths.count + lengths.shadows.count;
  return report;
}

}  // namespace lucida::kernels
