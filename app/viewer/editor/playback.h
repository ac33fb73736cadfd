// Moves the scene's time along with the wall clock.
#pragma once

#include <optional>

namespace lucida::viewer::edit {

/// All is in seconds, and `now` is on any steady clock.
class Playback {
 public:
  bool playing() const { return run_.has_value(); }
  /// From `time`, or from the start if that is the end or the rest pose.
  void play(double now, double time, double duration);
  void pause() { run_.reset(); }
  /// The time to show. If `time` is not the last one that this gave, it goes on from there.
  double advance(double now, double time, double duration);

  bool loop = true;

 private:
  struct Run {
    /// When the scene's time was 0.
    double origin = 0;
    double shown = 0;
  };

  std::optional<Run> run_;
};

}  // namespace lucida::viewer::edit
