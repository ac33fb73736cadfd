#include "kernels/integrator/wave.h"

#include <bit>

namespace lucida::kernels {
namespace {

/// Hands out arrays one after another, or without memory only adds up their sizes.
struct WaveCursor {
  std::byte* memory;
  std::size_t used = 0;

  template <class T>
  void take(T*& array, std::size_t count, bool needed = true) {
    constexpr std::size_t kAlignment = 128;
    array = needed && memory != nullptr ? reinterpret_cast<T*>(memory + used) : nullptr;
    if (needed) used += ceil_div(count * sizeof(T), kAlignment) * kAlignment;
  }
};

std::size_t bounce_count(const RenderView& view) { return view.settings.max_bounces + 2; }

Wave lay_out(WaveCursor& cursor, const RenderView& view, std::size_t paths) {
  Wave wave{};
  cursor.take(wave.lengths, bounce_count(view));
  for (PathQueue* queue : {&wave.current, &wave.next}) {
    cursor.take(queue->rays, paths);
    cursor.take(queue->throughputs, paths);
    cursor.take(queue->histories, paths);
    cursor.take(queue->optics, paths, !view.casters.empty());
  }
  cursor.take(wave.hits.hits, paths);
  cursor.take(wave.hits.instances, paths, view.scene.instances != nullptr);
  cursor.take(wave.deferred, paths);
  cursor.take(wave.shadow_rays, paths, view.samples_lights());
  cursor.take(wave.shadow_lights, paths, view.samples_lights());
  cursor.take(wave.deferred_shadows, paths, view.samples_lights());
  cursor.take(wave.radiance, paths);
  cursor.take(wave.aovs, paths, view.settings.aovs);
  return wave;
}

}  // namespace

std::size_t wave_bytes(const RenderView& view, std::size_t paths) {
  WaveCursor cursor{nullptr};
  lay_out(cursor, view, paths);
  return cursor.used;
}

Wave empty_wave(const Device& device, std::byte* memory, const RenderView& view, const Batch& batch) {
  WaveCursor cursor{memory};
  Wave wave = lay_out(cursor, view, batch.paths());
  wave.batch = batch;
  wave.dropped = &wave.lengths->dropped;
  set_bytes(device, wave_lengths(view, wave), 0);
  return wave;
}

View<BounceLengths> wave_lengths(const RenderView& view, const Wave& wave) {
  return {wave.lengths, bounce_count(view)};
}

BatchReport wave_report(std::span<const BounceLengths> bounces) {
  BatchReport report{.nonfinite_samples = bounces.front().dropped};
  for (const BounceLengths& lengths : bounces) report.rays += lengths.paths.count + lengths.shadows.count;
  return report;
}

Wave WaveBuffers::prepare(const Device& device, const RenderView& view, const Batch& batch) {
  // In powers of two, so that batches of changing size seldom allocate.
  memory_.reserve(device, wave_bytes(view, std::bit_ceil(batch.paths())));
  const Wave wave = empty_wave(device, memory_.data(), view, batch);
  lengths_ = wave_lengths(view, wave);
  return wave;
}

BatchReport WaveBuffers::report() const { return wave_report({lengths_.data, lengths_.size}); }

}  // namespace lucida::kernels
