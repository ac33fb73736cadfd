// A stream of a GPU that runs one wave after another.
#pragma once

#include "kernels/exec/timer.h"
#include "kernels/integrator/wavefront.h"

namespace lucida::kernels {

/// The Launcher of render_wave(). It never waits for a queue's length, but expects as many of a wave's paths
/// to reach each bounce as did in the wave before. A wrong guess costs only time.
class GpuLane {
 public:
  explicit GpuLane(const Device& device);

  struct Job {
    /// With room for wave_bytes().
    std::byte* memory;
    Batch batch;
    /// No more waves are waiting, so the time of this one's longest path counts.
    bool urgent;
    /// Its stages are timed.
    bool timed;
    /// Other pictures are being rendered on this GPU. The wave's late bounces then go ahead of their early
    /// ones. Otherwise all would reach their nearly empty bounces together, and leave the GPU idle.
    bool crowded = false;
  };

  /// Queues a wave. Call collect() before the next.
  void start(const RenderView& view, const Accelerator& accelerator, const Film& film, const Job& job);
  bool busy() const;
  /// Waits for the wave, if there is one, and gives its counts and the times of its stages.
  BatchReport collect();
  /// After an error: waits for what has been queued, and forgets it.
  void abandon() noexcept;

  // What render_wave() calls.
  template <class Stage>
  void launch(const RenderView& view, const Wave& wave, u32 count, const Stage& stage) const;
  void shade_queue(const RenderView& view, const Wave& wave, int bounce) const;
  bool drain(const RenderView& view, const Wave& wave, int bounce);
  u32 width(int bounce, QueueLength BounceLengths::* queue) const;
  const Device& stream() const { return streams().main; }
  const Device& fork();
  void join(StageTime time);
  void finish(StageTime time);

 private:
  struct Streams {
    Device main;
    Device beside;
  };

  const Streams& streams() const { return late_ ? late_streams_ : early_streams_; }
  /// Moves the rest of the wave to streams of high priority.
  void press_on();
  u32 expected(int bounce, QueueLength BounceLengths::* queue) const;
  /// What `later` is given next waits for all that `earlier` has now.
  void follow(const Device& later, const Device& earlier) const;

  Streams early_streams_;
  /// Opened when a job is first `crowded`.
  Streams late_streams_;
  bool late_ = false;
  std::shared_ptr<CUevent_st> reached_;
  bool forked_ = false;
  Job job_{};
  std::optional<BvhView> bvh_;
  /// Of the wave that has yet to be collected.
  View<BounceLengths> lengths_;
  std::vector<BounceLengths> earlier_;
  /// The stage that each timestamp ends.
  std::vector<StageTime> times_;
  std::vector<Timestamp> stamps_;
};

}  // namespace lucida::kernels
