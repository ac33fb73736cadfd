// Takes the path tracer's or a demo's picture from a quick preview to the sample limit, a short batch at a
// time.
#pragma once

#include <memory>
#include <optional>

#include "app/render/frame_pacer.h"
#include "app/viewer/engine/job.h"
#include "app/viewer/engine/node_layer.h"
#include "app/viewer/engine/ray_caster.h"
#include "kernels/exec/timer.h"

namespace lucida::viewer {

class Progression {
 public:
  /// `demo` is null for the path tracer.
  Progression(const lab::DemoInfo* demo, const Device& device);

  /// Starts again, at the resolution that its speed allows.
  void restart(const Job& job);
  /// Takes new limits and picture settings, and keeps the samples.
  void retarget(const lab::DemoInput& input);
  void step();
  /// Once done(), replaces the picture with the final one. Throws Cancelled if `progress` is.
  void finish(Progress& progress);

  /// True until the edit has a whole picture. Newer edits wait for that, or a long drag would show nothing.
  bool previewing() const { return previewing_; }
  /// How long to wait for a further edit rather than start a batch that would hold it up.
  double pause_ms() const;
  bool done() const { return !provisional() && at_limit(); }
  /// True once no edit has come for a moment.
  bool settled() const;
  bool finished() const { return finished_; }

  bool refines() const { return source_->refines(); }
  const render::Stats& stats() const { return stats_; }
  int divider() const { return divider_; }
  /// Valid until the next call that is not const.
  const render::Picture& picture();
  /// True if picture() has been called since the last work, and so costs nothing.
  bool holds_picture() const { return picture_.has_value(); }
  /// What `picture` stands for on the screen.
  ivec2 full_size(const render::Picture& picture) const;
  /// Changes whenever there is a better whole picture.
  u64 version() const { return version_; }
  /// What the last restart's Renderer::sync() took.
  double sync_ms() const { return sync_ms_; }

  /// None for a demo.
  std::optional<RayCaster> rays() const;
  /// The node layer since the last restart; null if none has been traced.
  const std::shared_ptr<const NodeLayer>& nodes() const { return nodes_; }
  /// True if trace_nodes() would give the first, or a finer one.
  bool nodes_due() const { return renderer_ != nullptr && (!nodes_ || nodes_->size().x < nodes_size().x); }
  void trace_nodes();

 private:
  void configure();
  void reset(int divider, bool moving);
  void advance(double budget_ms, int max_samples);
  void step_preview();
  bool at_limit() const;
  /// The picture is to be replaced by a finer one, or by a still.
  bool provisional() const { return divider_ > 1 || joins_frames_; }
  /// The preview's, and at most half the picture's while edits come.
  ivec2 nodes_size() const;
  double time_left_ms() const { return pacer_.target_ms() - since_edit_.ms(); }

  Device device_;
  std::unique_ptr<render::Progressive> source_;
  /// One of these is `source_`.
  render::Renderer* renderer_ = nullptr;
  lab::Demo* demo_ = nullptr;
  render::FramePacer pacer_;
  lab::DemoInput input_;
  render::Stats stats_;
  int divider_ = 1;
  /// What the source was configured with.
  ivec2 size_{0};
  /// It is one of the renderer's frames, rather than a still that may be smaller.
  bool joins_frames_ = false;
  bool previewing_ = false;
  bool finished_ = false;
  std::optional<render::Picture> picture_;
  std::shared_ptr<const NodeLayer> nodes_;
  double sync_ms_ = 0;
  double first_sample_ms_ = 0;
  /// Of the last preview's id layer, if it had one.
  double nodes_ms_ = 0;
  Stopwatch since_edit_;
  u64 version_ = 0;
};

}  // namespace lucida::viewer
