#include "kernels/integrator/gpu_lane.h"

#include <algorithm>
#include <cmath>

#include "kernels/exec/check.h"
#include "kernels/integrator/gpu_stages.h"

namespace lucida::kernels {
namespace {

/// How a wave trades the time that it takes against the share of the GPU that it holds meanwhile.
struct Pace {
  /// The tail takes over once no more than this many paths a multiprocessor are left.
  u32 tail_paths;
  /// A search gives each thread this many rays, since its last ones leave the warp's other lanes idle...
  u32 rays_per_thread;
  /// ...but has at least this many threads a multiprocessor.
  u32 least_threads;
};

Pace pace(bool urgent) { return urgent ? Pace{40, 1, 256} : Pace{8, 8, 128}; }

/// A long queue gets blocks that each fill a multiprocessor. Their warps keep nearly in step, and so share
/// the fetching of instructions, which otherwise costs more than sorting saves.
ShadingGrid shading_grid(u32 hits, u32 processors) {
  const u32 threads = hits < kMostShadingThreads * processors ? 128 : kMostShadingThreads;
  const u32 chunk = hits < 2 * threads * processors ? threads : 2 * threads;
  return {std::max(hits / chunk * 5 / 4, processors), threads, chunk};
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  LUCIDA_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return {event, cudaEventDestroy};
}

}  // namespace

GpuLane::GpuLane(const Device& device)
    : early_streams_{Device::cuda(device.ordinal()), Device::cuda(device.ordinal())},
      reached_(make_event()) {}

template <class Stage>
void GpuLane::launch(const RenderView& view, const Wave& wave, u32 count, const Stage& stage) const {
  launch_stage(stream(), view, wave, count, stage);
}

void GpuLane::shade_queue(const RenderView& view, const Wave& wave, int bounce) const {
  const auto grid = [&](QueueLength BounceLengths::* queue) {
    return shading_grid(expected(bounce, queue), stream().processors());
  };
  const auto shade = view.has_photons() ? launch_shading<true> : launch_shading<false>;
  shade(stream(), view, wave, bounce, grid(&BounceLengths::paths), grid(&BounceLengths::deferred_hits));
}

void GpuLane::start(const RenderView& view, const Accelerator& accelerator, const Film& film,
                    const Job& job) {
  job_ = job;
  job_.timed &= !job.crowded;
  late_ = false;
  bvh_ = accelerator.wide_bvh();
  times_.clear();
  finish(nullptr);
  const Wave wave = empty_wave(stream(), job.memory, view, job.batch);
  render_wave(*this, view, accelerator, wave, film);
  lengths_ = wave_lengths(view, wave);
}

bool GpuLane::busy() const {
  const cudaError_t status = cudaStreamQuery(stream().stream());
  check_cuda(status == cudaErrorNotReady ? cudaSuccess : status, "the path tracer");
  cudaGetLastError();  // or the next launch check would report that it was not ready
  return status == cudaErrorNotReady;
}

BatchReport GpuLane::collect() {
  if (lengths_.empty()) return {};
  // A copy that had to wait would hold up other threads' launches meanwhile.
  stream().synchronize();
  earlier_ = download(stream(), std::exchange(lengths_, {}));
  BatchReport report = wave_report(earlier_);
  for (std::size_t i = 1; i < times_.size(); ++i) report.*times_[i] += stamps_[i].ms_since(stamps_[i - 1]);
  return report;
}

void GpuLane::abandon() noexcept {
  for (const Device* queue : {&streams().main, &streams().beside}) cudaStreamSynchronize(queue->stream());
  cudaGetLastError();
  lengths_ = {};
  forked_ = false;
}

u32 GpuLane::expected(int bounce, QueueLength BounceLengths::* queue) const {
  // Of a room's paths, about this share goes on at each bounce.
  constexpr double kTypicalSurvival = 0.75;
  const double share = bounce + 1 < std::ssize(earlier_)
                           ? 1.0 * (earlier_[bounce].*queue).count / earlier_[0].paths.count
                           : std::pow(kTypicalSurvival, bounce);
  return static_cast<u32>(share * job_.batch.paths());
}

void GpuLane::press_on() {
  if (!late_streams_.main.is_cuda()) {
    const auto open = [this] { return Device::cuda(stream().ordinal(), Device::Priority::kHigh); };
    late_streams_ = {open(), open()};
  }
  join(nullptr);
  follow(late_streams_.main, stream());
  late_ = true;
}

bool GpuLane::drain(const RenderView& view, const Wave& wave, int bounce) {
  if (job_.crowded && !late_ && expected(bounce, &BounceLengths::paths) < job_.batch.paths() / 2) press_on();
  const u32 most = pace(job_.urgent).tail_paths * stream().processors();
  if (!bvh_ || bounce == 0 || expected(bounce, &BounceLengths::paths) > most) return false;
  join(&BatchReport::shadow_ms);
  const auto tail = view.has_photons() ? launch_tail<true> : launch_tail<false>;
  tail(stream(), view, wave, bounce, *bvh_);
  finish(&BatchReport::tail_ms);
  return true;
}

u32 GpuLane::width(int bounce, QueueLength BounceLengths::* queue) const {
  const Pace now = pace(job_.urgent);
  return std::max(expected(bounce, queue) / now.rays_per_thread, now.least_threads * stream().processors());
}

const Device& GpuLane::fork() {
  follow(streams().beside, stream());
  forked_ = true;
  return streams().beside;
}

/// Only the time by which the forked work outlasts the rest counts as its own.
void GpuLane::join(StageTime time) {
  if (!std::exchange(forked_, false)) return;
  follow(stream(), streams().beside);
  finish(time);
}

void GpuLane::finish(StageTime time) {
  if (!job_.timed) return;
  if (times_.size() == stamps_.size()) stamps_.emplace_back(stream());
  stamps_[times_.size()].record();
  times_.push_back(time);
}

void GpuLane::follow(const Device& later, const Device& earlier) const {
  LUCIDA_CUDA(cudaEventRecord(reached_.get(), earlier.stream()));
  LUCIDA_CUDA(cudaStreamWaitEvent(later.stream(), reached_.get()));
}

}  // namespace lucida::kernels
