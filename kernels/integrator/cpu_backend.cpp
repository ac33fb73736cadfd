// Launches the wavefront stages as loops. Each core runs waves that are small enough to stay in its cache.
#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "kernels/exec/avx2.h"
#include "kernels/exec/parallel.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/prefetch.h"
#include "kernels/integrator/wavefront.h"

namespace lucida::kernels {
namespace {

/// A wave has the fewest whole pixels that give this many paths, or fewer if cores would be left idle.
constexpr u32 kCpuWavePaths = 1024;
constexpr u32 kLeastWavesPerCore = 4;

template <class Loop>
[[gnu::flatten]] LUCIDA_AVX2 void run_with_avx2(const Loop& loop) {
  loop();
}

/// Runs the loop as it is compiled for the best instructions that the processor has.
template <class Loop>
void run_loop(const Loop& loop) {
  use_avx2() ? run_with_avx2(loop) : loop();
}

class CpuLauncher {
 public:
  template <class Stage>
  static void launch(const RenderView& view, const Wave& wave, u32 count, const Stage& stage) {
    run_loop([&] {
      for (u32 i = 0; i < count; ++i) stage(view, wave, i);
    });
  }

  template <Features kFeatures>
  static void launch_queue(const RenderView& view, const Wave& wave, const ShadeStage<kFeatures>& stage) {
    const u32 count = wave.lengths[stage.bounce].paths.count;
    run_loop([&] {
      for (u32 first = 0; first < count; first += RunPrefetch::kRun) {
        const u32 lanes = std::min(RunPrefetch::kRun, count - first);
        const RunPrefetch run(view, wave, stage.bounce, first, lanes);
        run.ask_for_lights(0);
        run.ask_for_lights(1);
        for (u32 lane = 0; lane < lanes; ++lane) {
          run.ask_for_lights(lane + 2);
          const Lookahead ahead = run[lane];
          stage(view, wave, first + lane, true, &ahead);
        }
      }
    });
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
