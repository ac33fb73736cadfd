// Runs a batch as several waves at a time, so that the nearly empty bounces of one have the full ones of
// another beside them.
#include <algorithm>
#include <array>
#include <bit>
#include <thread>

#include "kernels/exec/memory_use.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/gpu_lane.h"
#include "kernels/integrator/wave_plan.h"

namespace lucida::kernels {
namespace {

/// With two streams each, more would share the driver's eight queues and wait for each other.
constexpr u32 kMostLanes = 4;
// Paths a multiprocessor.
/// In all the lanes. More would be hardly any faster.
constexpr u32 kMostPathsInFlight = 65536;
/// What a limit leaves at least.
constexpr u32 kModestPathsInFlight = 4096;
/// Another lane pays only if each wave has this many.
constexpr u32 kLeastWavePaths = 7000;

/// Each lane's memory starts at a multiple of this.
constexpr std::size_t kLaneAlignment = 256;

/// The most paths whose wave fits in `bytes`, up to `most`.
u32 paths_that_fit(const RenderView& view, std::size_t bytes, u32 most) {
  u32 paths = 0;
  for (u32 bit = std::bit_floor(most); bit > 0; bit /= 2) {
    if (paths + bit <= most && wave_bytes(view, paths + bit) <= bytes) paths += bit;
  }
  return paths;
}

/// `room` is in paths.
u32 lane_count(const Batch& batch, u32 room, u32 processors, bool crowded) {
  // Other pictures fill the gaps as well as more lanes would. A batch that needs several waves anyway has a
  // second lane to fill the gaps between them.
  const u32 lanes =
      std::max(crowded ? 1 : room / (kLeastWavePaths * processors), batch.paths() > room ? 2U : 1U);
  return std::clamp(std::min(lanes, room / (2 * batch.samples)), 1U, kMostLanes);
}

/// Stages overlap, so their times are shares of the whole.
void scale_times(BatchReport& report, double total_ms) {
  const std::array times{&report.generate_ms, &report.trace_ms, &report.shade_ms,
                         &report.shadow_ms,   &report.tail_ms,  &report.film_ms};
  double sum = 0;
  for (const double* time : times) sum += *time;
  for (double* time : times) *time *= sum > 0 ? total_ms / sum : 0;
}

class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(const Device& device) : device_(device), scratch_(device) {
    while (lanes_.size() < kMostLanes) lanes_.emplace_back(device);
  }

  BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                     const Film& film) override {
    // The lanes have streams of their own.
    device_.synchronize();
    const Stopwatch clock;
    const u32 in_flight = std::min(batch.paths(), kMostPathsInFlight * device_.processors());
    const Scratch::Lease memory = scratch_.lease(needs(view, in_flight));
    try {
      BatchReport report = run_waves(view, accelerator, batch, film, memory.bytes, in_flight);
      scale_times(report, clock.ms());
      return report;
    } catch (...) {
      for (GpuLane& lane : lanes_) lane.abandon();
      throw;
    }
  }

  BatchReport render_both(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                          const Film& film, const RenderView& second_view, const Batch& second) override {
    device_.synchronize();
    const Stopwatch clock;
    if (const Scratch::Lease memory = scratch_.lease(needs(view, batch.paths() + second.paths()));
        memory.bytes.size >= wave_bytes(view, batch.paths() / 2 + second.paths()) + 2 * wave_bytes(view, 1)) {
      const std::size_t taken = ceil_div(wave_bytes(view, second.paths()), kLaneAlignment) * kLaneAlignment;
      try {
        // The last lane is busy for about as long as the others, so they hardly ever have to wait for it.
        lanes_.back().start(second_view, accelerator, film, {memory.bytes.data, second, true, false});
        BatchReport report = run_waves(view, accelerator, batch, film,
                                       {memory.bytes.data + taken, memory.bytes.size - taken}, batch.paths());
        scale_times(report, clock.ms());
        return report;
      } catch (...) {
        for (GpuLane& lane : lanes_) lane.abandon();
        throw;
      }
    }
    return Backend::render_both(view, accelerator, batch, film, second_view, second);
  }

  void set_memory(const QueueMemory& memory) override { memory_ = memory; }
  void set_crowded(bool crowded) override { crowded_ = crowded; }

 private:
  Scratch::Needs needs(const RenderView& view, u32 paths) const {
    return {.least = std::max(wave_bytes(view, kMostBatchSamples) + kLaneAlignment, memory_.reserved),
            .modest = wave_bytes(view, std::size_t{kModestPathsInFlight} * device_.processors()),
            // With some to spare, since the lanes do not share it out evenly.
            .wanted = wave_bytes(view, paths + paths / 64) + kMostLanes * wave_bytes(view, 1),
            .limit = memory_.limit};
  }

  BatchReport run_waves(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                        const Film& film, View<std::byte> memory, u32 in_flight) {
    const u32 lanes =
        lane_count(batch, paths_that_fit(view, memory.size, in_flight), device_.processors(), crowded_);
    const std::size_t share = memory.size / lanes / kLaneAlignment * kLaneAlignment;

    BatchReport report;
    WavePlan plan(batch, lanes, paths_that_fit(view, share, ceil_div(in_flight, lanes) + batch.samples));
    bool first = true;
    for (u32 i = 0; !plan.done(); i = (i + 1) % lanes) {
      if (lanes_[i].busy()) {
        std::this_thread::yield();
        continue;
      }
      report += lanes_[i].collect();
      const Batch wave = plan.next();
      lanes_[i].start(view, accelerator, film,
                      {memory.data + i * share, wave, plan.ending(), std::exchange(first, false), crowded_});
    }
    for (GpuLane& lane : lanes_) report += lane.collect();
    return report;
  }

  Device device_;
  std::vector<GpuLane> lanes_;
  Scratch scratch_;
  QueueMemory memory_;
  bool crowded_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(const Device& device) {
  return std::make_unique<GpuBackend>(device);
}

}  // namespace lucida::kernels
