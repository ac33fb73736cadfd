// Keeps a picture kernel running: its clock, and the last good version while a newer one fails.
#pragma once

#include "app/lab/live/picture_kernel.h"
#include "app/viewer/session/kernels/kernel_draft.h"
#include "app/viewer/session/session.h"

namespace lucida::viewer {

class PicturePlayer {
 public:
  /// Call once a frame while the demo shows, before the session's update().
  void update(Session& session, const KernelDraft& draft, ivec2 size);

  /// Null if none runs.
  const lab::live::Program* program() const { return kernel_ ? &kernel_->program() : nullptr; }
  bool has_drawn() const { return kernel_ && kernel_->record().frame; }
  /// Its frames differ.
  bool moves() const;
  bool animating() const { return moves() && playing_ && !held_ && !kernel_->record().failure; }
  bool playing() const { return playing_; }
  void set_playing(bool playing) { playing_ = playing; }
  /// Stops the clock for the next update() only.
  void hold() { hold_ = true; }
  /// Another demo shows, so the picture is lost.
  void leave() { size_ = ivec2(0); }
  void rewind() { frame_ = 0; }
  int frame() const { return frame_; }

  /// Of the draft's last version that compiled.
  const std::optional<lab::live::KernelFailure>& failure() const { return failure_; }
  const std::string& printed() const { return printed_; }

 private:
  bool evolves() const { return kernel_ && program()->directives.uses_previous; }
  void run(std::shared_ptr<lab::live::PictureKernel> kernel);
  void follow(const KernelDraft& draft);
  void tick();

  SharedProgram program_;
  std::shared_ptr<lab::live::PictureKernel> kernel_;
  /// An earlier version that has drawn.
  std::shared_ptr<lab::live::PictureKernel> fallback_;
  int draft_generation_ = 0;
  std::optional<lab::live::KernelFailure> failure_;
  std::string printed_;
  ivec2 size_{0};
  bool playing_ = true;
  bool hold_ = false;
  bool held_ = false;
  int frame_ = 0;
  /// Frames that the clock is ahead by.
  double owed_ = 0;
  Stopwatch since_tick_;
};

}  // namespace lucida::viewer
