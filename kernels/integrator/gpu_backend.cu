// Launches the wavefront stages as kernels, over one wave that holds the whole batch.
#include <algorithm>

#include "kernels/exec/check.h"
#include "kernels/exec/timer.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/wavefront.h"

namespace lucida::kernels {
namespace {

template <class Stage>
__global__ void run_stage(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
                          u32 count, Stage stage) {
  const u32 i = blockIdx.x * kStageBlock + threadIdx.x;
  if (i < count) stage(view, wave, i);
}

/// The host does not know the queue's length, so a fixed grid strides over it.
template <Features kFeatures>
__global__ void __launch_bounds__(kStageBlock, kFeatures == Features::kClay ? 4 : 2)
    run_queue_stage(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
                    ShadeStage<kFeatures> stage) {
  const u32 count = wave.lengths[stage.bounce].paths.count;
  for (u32 first = blockIdx.x * kStageBlock; first < count; first += gridDim.x * kStageBlock) {
    const u32 entry = first + threadIdx.x;
    stage(view, wave, entry, entry < count);
  }
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  LUCIDA_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return {event, cudaEventDestroy};
}

class GpuLauncher {
 public:
  explicit GpuLauncher(Device device)
      : device_(std::move(device)), beside_(Device::cuda(device_.ordinal())) {}

  template <class Stage>
  void launch(const RenderView& view, const Wave& wave, u32 count, const Stage& stage) const {
    run_stage<<<blocks(count), kStageBlock, 0, device_.stream()>>>(view, wave, count, stage);
  }

  template <Features kFeatures>
  void launch_queue(const RenderView& view, const Wave& wave, const ShadeStage<kFeatures>& stage) const {
    const u32 grid = std::min<u32>(blocks(wave.batch.paths()), 16 * device_.processors());
    run_queue_stage<<<grid, kStageBlock, 0, device_.stream()>>>(view, wave, stage);
  }

  bool drained(const QueueLength* length, int bounce) const {
    // Asking stalls the GPU.
    constexpr int kBouncesBetweenChecks = 20;
    return bounce % kBouncesBetweenChecks == kBouncesBetweenChecks - 1 &&
           download(device_, View<const QueueLength>{length, 1})[0].count == 0;
  }

  const Device& stream() const { return device_; }

  const Device& fork() {
    follow(beside_, device_);
    forked_ = true;
    return beside_;
  }

  /// Only the time by which the forked work outlasts the rest counts as its own.
  void join(StageTime time) {
    if (!std::exchange(forked_, false)) return;
    follow(device_, beside_);
    finish(time);
  }

  void start_clock() {
    times_.clear();
    finish(nullptr);
  }

  void finish(StageTime time) {
    check_launch("the path tracer");
    if (times_.size() == stamps_.size()) stamps_.emplace_back(device_);
    stamps_[times_.size()].record();
    times_.push_back(time);
  }

  void add_times(BatchReport& report) const {
    for (std::size_t i = 1; i < times_.size(); ++i) report.*times_[i] += stamps_[i].ms_since(stamps_[i - 1]);
  }

 private:
  static u32 blocks(u32 threads) { return ceil_div<u32>(threads, kStageBlock); }

  /// What `later` is given next waits for all that `earlier` has now.
  void follow(const Device& later, const Device& earlier) const {
    LUCIDA_CUDA(cudaEventRecord(reached_.get(), earlier.stream()));
    LUCIDA_CUDA(cudaStreamWaitEvent(later.stream(), reached_.get()));
  }

  Device device_;
  Device beside_;
  std::shared_ptr<CUevent_st> reached_ = make_event();
  bool forked_ = false;
  /// The stage that each timestamp ends.
  std::vector<StageTime> times_;
  std::vector<Timestamp> stamps_;
};

class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(const Device& device) : launcher_(device) {}

  BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                     const Film& film) override {
    const Wave wave = buffers_.prepare(launcher_.stream(), view, batch);
    launcher_.start_clock();
    render_wave(launcher_, view, accelerator, wave, film);
    BatchReport report = buffers_.report();
    launcher_.add_times(report);
    return report;
  }

 private:
  GpuLauncher launcher_;
  WaveBuffers buffers_;
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(const Device& device) {
  return std::make_unique<GpuBackend>(device);
}

}  // namespace lucida::kernels
