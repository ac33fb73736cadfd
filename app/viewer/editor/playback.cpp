#include "app/viewer/editor/playback.h"

#include <algorithm>
#include <cmath>

namespace lucida::viewer::edit {

void Playback::play(double now, double time, double duration) {
  run_ = Run{now - (time > 0 && time < duration ? time : 0), time};
}

double Playback::advance(double now, double time, double duration) {
  if (duration <= 0) pause();
  if (!run_) return time;
  if (time != run_->shown) run_->origin = now - std::max(time, 0.0);
  const double elapsed = now - run_->origin;
  if (elapsed >= duration && !loop) {
    pause();
    return duration;
  }
  run_->shown = std::fmod(elapsed, duration);
  run_->origin += elapsed - run_->shown;
  return run_->shown;
}

}  // namespace lucida::viewer::edit
