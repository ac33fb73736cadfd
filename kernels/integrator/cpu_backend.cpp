// Launches the wavefront stages as loops. Each core runs waves that are small enough to stay in its cache.
#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <vector>

#include "kernels/exec/avx2.h"
#include "kernels/exec/parallel.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/prefetch.h"
#include "kernels/integrator/shading_key.h"
#include "kernels/integrator/wavefront.h"

namespace lucida::kernels {
namespace {

/// A wave has the fewest whole pixels that give this many paths, or fewer if cores would be left idle.
constexpr u32 kCpuWavePaths = 1024;
constexpr u32 kLeastWavesPerCore = 4;

template <class Loop>
[[gnu::flatten]] LUCIDA_AVX2 auto run_with_avx2(const Loop& loop) {
  return loop();
}

/// Runs the loop as it is compiled for the best instructions that the processor has.
template <class Loop>
auto run_loop(const Loop& loop) {
  return use_avx2() ? run_with_avx2(loop) : loop();
}

class CpuLauncher {
 public:
  template <class Stage>
  static void launch(const RenderView& view, const Wave& wave, u32 count, const Stage& stage) {
    run_loop([&] {
      for (u32 i = 0; i < count; ++i) stage(view, wave, i);
    });
  }

  static void shade_queue(const RenderView& view, const Wave& wave, int bounce) {
    const u32 count = wave.lengths[bounce].paths.count;
    for (u32 first = 0; first < count; first += RunPrefetch::kRun) {
      const u32 size = std::min(RunPrefetch::kRun, count - first);
      const RunPrefetch run = prefetch(view, wave, bounce, first, size);
      const u64 all = ~u64{0} >> (RunPrefetch::kRun - size);
      const u64 basic = view.mixes_features()               ? basic_lanes(view, wave, bounce, first, size)
                        : view.features == Features::kBasic ? all
                                                            : 0;
      if (view.features == Features::kClay) {
        shade<Features::kClay, false>(view, wave, bounce, run, first, all);
      } else if (view.has_photons()) {
        shade<Features::kBasic, true>(view, wave, bounce, run, first, basic);
        shade<Features::kAll, true>(view, wave, bounce, run, first, all & ~basic);
      } else if (view.features == Features::kFog) {
        shade<Features::kFog, false>(view, wave, bounce, run, first, all);
      } else {
        shade<Features::kBasic, false>(view, wave, bounce, run, first, basic);
        shade<Features::kAll, false>(view, wave, bounce, run, first, all & ~basic);
      }
    }
  }

  static bool drain(const RenderView& /*view*/, const Wave& wave, int bounce) {
    return wave.lengths[bounce].paths.count == 0;
  }
  static u32 width(int /*bounce*/, QueueLength BounceLengths::* /*queue*/) { return 1; }
  const Device& stream() const { return cpu_; }
  const Device& fork() const { return cpu_; }
  static void join(StageTime /*time*/) {}
  static void finish(StageTime /*time*/) {}

 private:
  static_assert(RunPrefetch::kRun == 64, "a set of lanes is a u64");

  static RunPrefetch prefetch(const RenderView& view, const Wave& wave, int bounce, u32 first, u32 size) {
    return run_loop([&] { return RunPrefetch(view, wave, bounce, first, size); });
  }

  /// The lanes of a run that need no more than Features::kBasic.
  static u64 basic_lanes(const RenderView& view, const Wave& wave, int bounce, u32 first, u32 size) {
    u64 lanes = 0;
    for (u32 entry = first; entry < first + size; ++entry) {
      const u32 key =
          shading_key(view, wave.current.rays[entry], {wave.hits.hits[entry], wave.hits.instance(entry)},
                      bounce == 0 ? view.camera_interior.solid : wave.current.histories[entry].inside);
      lanes |= u64{key < kFirstFullKey} << (entry - first);
    }
    return lanes;
  }

  template <Features kFeatures, bool kPhotons>
  static void shade(const RenderView& view, const Wave& wave, int bounce, const RunPrefetch& run, u32 first,
                    u64 lanes) {
    run_loop([&] {
      for (u64 left = lanes; left != 0; left &= left - 1) {
        const u32 lane = std::countr_zero(left);
        run.ask_for_lights(lane + 2);
        const Lookahead ahead = run[lane];
        ShadeStage<kFeatures, kPhotons>{bounce}(view, wave, first + lane, true, &ahead);
      }
    });
  }

  Device cpu_;
};

class CpuBackend final : public Backend {
 public:
  BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                     const Film& film) override {
    const auto cores = static_cast<u32>(buffers_.size());
    const u32 wave_pixels =
        std::min(ceil_div(kCpuWavePaths, batch.samples), ceil_div(batch.pixels, kLeastWavesPerCore * cores));
    std::atomic<u32> claimed = 0;
    std::mutex mutex;
    BatchReport total;
    parallel_for(cores, [&](std::size_t core) {
      CpuLauncher launcher;
      WaveBuffers& buffers = buffers_[core];
      BatchReport report;
      for (u32 first = claimed.fetch_add(wave_pixels); first < batch.pixels;
           first = claimed.fetch_add(wave_pixels)) {
        Batch part = batch;
        part.first_pixel += first;
        part.pixels = std::min(wave_pixels, batch.pixels - first);
        render_wave(launcher, view, accelerator, buffers.prepare(launcher.stream(), view, part), film);
        report += buffers.report();
      }
      const std::scoped_lock lock(mutex);
      total += report;
    });
    return total;
  }

 private:
  std::vector<WaveBuffers> buffers_{static_cast<std::size_t>(Device().processors())};
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace lucida::kernels
