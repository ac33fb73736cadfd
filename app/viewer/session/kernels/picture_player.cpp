#include "app/viewer/session/kernels/picture_player.h"

#include <lucida/frame.h>

namespace lucida::viewer {

using lab::live::PictureKernel;
using lab::live::PictureSettings;

/// The render thread takes no other work until it has reached the frame that it was asked for.
constexpr int kLongestLeap = 1000;

bool PicturePlayer::moves() const {
  if (!kernel_) return false;
  const lab::live::Directives& directives = program()->directives;
  return !directives.accumulates && (directives.uses_time || directives.uses_previous);
}

void PicturePlayer::run(std::shared_ptr<PictureKernel> kernel) {
  kernel_ = std::move(kernel);
  if (!evolves()) return;
  // It starts again from its first frame.
  kernel_->note([](PictureKernel::Record& record) { record.frame.reset(); });
  if (playing_ && !held_) frame_ = 0;
}

void PicturePlayer::follow(const KernelDraft& draft) {
  if (std::exchange(draft_generation_, draft.generation()) != draft.generation()) {
    kernel_ = fallback_ = nullptr;
    if (playing_) frame_ = 0;
  }
  const PictureKernel::Record record = kernel_ ? kernel_->record() : PictureKernel::Record();
  if (std::exchange(program_, draft.good()) != program_) {
    if (record.frame && !record.failure) fallback_ = kernel_;
    if (!program_) fallback_ = nullptr;
    failure_.reset();
    printed_.clear();
    return run(program_ ? std::make_shared<PictureKernel>(program_) : nullptr);
  }
  if (failure_) return;
  printed_ = record.printed;
  if (!record.failure) return;
  failure_ = record.failure;
  if (fallback_) run(std::exchange(fallback_, nullptr));
}

void PicturePlayer::tick() {
  const double seconds = std::min(std::exchange(since_tick_, {}).ms() / 1000, 0.25);
  if (!animating()) return;
  const std::optional<int> drawn = kernel_->record().frame;
  if (!drawn) return;
  // Half a frame either way counts as one, so that a window at the same rate never repeats or skips any.
  owed_ += seconds * lucida_picture_data::kFramesPerSecond;
  const int steps = owed_ < 0.5 ? 0 : std::max(static_cast<int>(owed_), 1);
  owed_ -= steps;
  // A kernel that can skip no frame sets the pace if it is slow.
  frame_ = evolves() ? std::max(frame_, std::min(frame_ + steps, *drawn + 2)) : frame_ + steps;
}

void PicturePlayer::update(Session& session, const KernelDraft& draft, ivec2 size) {
  Params& params = session.params();
  held_ = std::exchange(hold_, false);
  // A project or the command line asks for this very frame.
  if (params.is_set(&PictureSettings::frame)) {
    frame_ = params[&PictureSettings::frame];
    playing_ = false;
    params.reset(&PictureSettings::frame);
  }
  follow(draft);
  if (std::exchange(size_, size) != size) run(kernel_);
  tick();
  // In this layer it is no edit, but a project or a capture keeps it.
  params.set(&PictureSettings::frame,
             evolves() ? std::min(frame_, kernel_->record().frame.value_or(0) + kLongestLeap) : frame_,
             Params::kDefault);
  session.set_kernel(kernel_);
}

}  // namespace lucida::viewer
