// Launches the wavefront stages as loops. Each core runs waves that are small enough to stay in its cache.
#include <algorithm>
#include <mutex>

#include "kernels/exec/parallel.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/prefetch.h"
#include "kernels/integrator/wavefront.h"

namespace lucida::kernels {
namespace {

/// A wave has the fewest whole pixels that give this many paths.
constexpr u32 kCpuWavePaths = 256;

class CpuLauncher {
 public:
  template <class Stage>
  [[gnu::flatten]] static void launch(const RenderView& view, const Wave& wave, u32 count,
                                      const Stage& stage) {
    for (u32 i = 0; i < count; ++i) stage(view, wave, i);
  }

  template <Features kFeatures>
  [[gnu::flatten]] void launch_queue(const RenderView& view, const Wave& wave,
                                     const ShadeStage<kFeatures>& stage) {
    const u32 count = wave.lengths[stage.bounce].paths.count;
    for (u32 first = 0; first < count; first += kPrefetchedHits) {
      const u32 run = std::min(kPrefetchedHits, count - first);
      prefetch(view, wave, first, run, kFeatures != Features::kClay);
      for (u32 i = 0; i < run; ++i) {
        if (i + 1 < run) prefetches_[i + 1].cell();
        stage(view, wave, first + i, true);
      }
    }
  }

  static bool drained(const QueueLength* length, int /*bounce*/) { return length->count == 0; }
  const Device& stream() const { return cpu_; }
  const Device& fork() const { return cpu_; }
  static void join(StageTime /*time*/) {}
  static void finish(StageTime /*time*/) {}

 private:
  /// The waits for memory of this many hits overlap.
  static constexpr u32 kPrefetchedHits = 64;

  [[gnu::noinline]] void prefetch(const RenderView& view, const Wave& wave, u32 first, u32 count,
                                  bool materials) {
    prefetches_.clear();
    for (u32 i = first; i < first + count; ++i)
      prefetches_.emplace_back(view, InstanceHit{wave.hits.hits[i], wave.hits.instance(i)}).face();
    for (const HitPrefetch& hit : prefetches_) hit.corners();
    for (u32 i = 0; materials && i < count; ++i) prefetches_[i].textures(wave.current.rays[first + i]);
  }

  Device cpu_;
  std::vector<HitPrefetch> prefetches_;
};

class CpuBackend final : public Backend {
 public:
  BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                     const Film& film) override {
    const u32 wave_pixels = ceil_div(kCpuWavePaths, batch.samples);
    std::mutex mutex;
    BatchReport total;
    parallel_ranges(batch.pixels, [&](u32 begin, u32 end) {
      CpuLauncher launcher;
      WaveBuffers buffers;
      BatchReport report;
      for (u32 first = begin; first < end; first += wave_pixels) {
        Batch part = batch;
        part.first_pixel += first;
        part.pixels = std::min(wave_pixels, end - first);
        render_wave(launcher, view, accelerator, buffers.prepare(launcher.stream(), view, part), film);
        report += buffers.report();
      }
      const std::scoped_lock lock(mutex);
      total += report;
    });
    return total;
  }
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace lucida::kernels
