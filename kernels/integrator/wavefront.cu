#include <array>
#include <bit>

#include "kernels/exec/check.h"
#include "kernels/exec/timer.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/wavefront_stages.cuh"

namespace lucida {
namespace {

/// The host asks whether any path is left only this often, since asking stalls the GPU.
constexpr int kBouncesBetweenChecks = 20;

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  LUCIDA_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return {event, cudaEventDestroy};
}

class WavefrontBackend final : public Backend {
 public:
  explicit WavefrontBackend(Device device)
      : device_(std::move(device)), beside_(Device::cuda(device_.ordinal())), dropped_(device_, 1) {}

  BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                     const Film& film) override {
    Wave wave = prepare(view, accelerator, batch);
    generate_stage<<<blocks(batch.paths()), kStageBlock, 0, device_.stream()>>>(view, wave);
    finish_stage(&BatchReport::generate_ms);
    for (int bounce = 0; bounce <= view.settings.max_bounces; ++bounce) {
      if (bounce % kBouncesBetweenChecks == kBouncesBetweenChecks - 1 &&
          counters_.download()[bounce].paths.count == 0)
        break;
      trace_paths(view, accelerator, wave, bounce);
      await_shadows();
      shade(view, wave, bounce);
      if (view.samples_lights() && bounce < view.settings.max_bounces)
        trace_shadows(view, accelerator, wave, bounce);
      std::swap(wave.current, wave.next);
    }
    await_shadows();
    film_stage<<<blocks(batch.pixels), kStageBlock, 0, device_.stream()>>>(wave, film, dropped_.data());
    finish_stage(&BatchReport::film_ms);
    return report();
  }

 private:
  using Stage = double BatchReport::*;

  struct QueueBuffers {
    Buffer<Ray> rays;
    Buffer<PathColor> throughputs;
    Buffer<PathHistory> histories;
  };

  static u32 blocks(u32 threads) { return ceil_div<u32>(threads, kStageBlock); }

  Wave prepare(const RenderView& view, const Accelerator& accelerator, const Batch& batch) {
    // In powers of two, so that batches of changing size seldom allocate.
    const auto room = [&](auto& buffer, bool needed = true) {
      if (needed) buffer.reserve(device_, std::bit_ceil(batch.paths()));
      return needed ? buffer.data() : nullptr;
    };
    const auto queue = [&](QueueBuffers& q) {
      return PathQueue{room(q.rays), room(q.throughputs), room(q.histories)};
    };
    counters_.reserve(device_, view.settings.max_bounces + 2);
    const Wave wave{batch,
                    queue(queues_[0]),
                    queue(queues_[1]),
                    room(hits_),
                    room(instances_, !accelerator.instances().empty()),
                    room(shadow_rays_, view.samples_lights()),
                    room(shadow_colors_, view.samples_lights()),
                    room(radiance_),
                    room(guides_, view.settings.guides),
                    counters_.data()};
    counters_.zero();
    dropped_.zero();
    stages_.clear();
    finish_stage(nullptr);
    return wave;
  }

  void trace_paths(const RenderView& view, const Accelerator& accelerator, const Wave& wave, int bounce) {
    accelerator.trace_closest(device_, {wave.current.rays, &wave.counters[bounce].paths},
                              {bounce == 0 ? view.camera_flags : view.bounce_flags, view.scene},
                              {wave.hits, wave.instances},
                              bounce == 0 ? RayOrder::kCoherent : RayOrder::kScattered);
    finish_stage(&BatchReport::trace_ms);
  }

  void trace_shadows(const RenderView& view, const Accelerator& accelerator, const Wave& wave, int bounce) {
    follow(beside_, device_);
    accelerator.trace_shadows(beside_, {wave.shadow_rays, &wave.counters[bounce].shadows},
                              {view.shadow_flags, view.scene}, {wave.shadow_colors, wave.radiance});
    shadows_pending_ = true;
  }

  /// What `later` is given next waits for all that `earlier` has now.
  void follow(const Device& later, const Device& earlier) const {
    LUCIDA_CUDA(cudaEventRecord(reached_.get(), earlier.stream()));
    LUCIDA_CUDA(cudaStreamWaitEvent(later.stream(), reached_.get()));
  }

  /// Only the time by which they outlast the bounce's rays counts as theirs.
  void await_shadows() {
    if (!std::exchange(shadows_pending_, false)) return;
    follow(device_, beside_);
    finish_stage(&BatchReport::shadow_ms);
  }

  void shade(const RenderView& view, const Wave& wave, int bounce) {
    const auto kernel = view.features == Features::kClay    ? shade_stage<Features::kClay>
                        : view.features == Features::kBasic ? shade_stage<Features::kBasic>
                                                            : shade_stage<Features::kAll>;
    const u32 grid = std::min<u32>(blocks(wave.batch.paths()), 16 * device_.processors());
    kernel<<<grid, kStageBlock, 0, device_.stream()>>>(view, wave, bounce);
    finish_stage(&BatchReport::shade_ms);
  }

  void finish_stage(Stage stage) {
    check_launch("the path tracer");
    if (stages_.size() == stamps_.size()) stamps_.emplace_back(device_);
    stamps_[stages_.size()].record();
    stages_.push_back(stage);
  }

  BatchReport report() const {
    BatchReport report{.nonfinite_samples = dropped_.download()[0]};
    for (const BounceCounters& counters : counters_.download())
      report.rays += counters.paths.count + counters.shadows.count;
    for (std::size_t i = 1; i < stages_.size(); ++i)
      report.*stages_[i] += stamps_[i].ms_since(stamps_[i - 1]);
    return report;
  }

  Device device_;
  /// Shadow rays run on this stream beside the next bounce's rays. Late bounces are too few to fill the GPU.
  Device beside_;
  std::shared_ptr<CUevent_st> reached_ = make_event();
  std::array<QueueBuffers, 2> queues_;
  Buffer<Hit> hits_;
  Buffer<u32> instances_;
  Buffer<Ray> shadow_rays_;
  Buffer<PathColor> shadow_colors_;
  Buffer<PathRadiance> radiance_;
  Buffer<Aovs> guides_;
  Buffer<BounceCounters> counters_;
  Buffer<u32> dropped_;
  bool shadows_pending_ = false;
  /// The stage that each timestamp ends.
  std::vector<Stage> stages_;
  std::vector<Timestamp> stamps_;
};

}  // namespace

std::unique_ptr<Backend> make_wavefront_backend(const Device& device) {
  return std::make_unique<WavefrontBackend>(device);
}

}  // namespace lucida
