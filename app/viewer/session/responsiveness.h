// Measures what a user feels: the time from an edit to the screen, and the frame rate while edits go on.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "app/viewer/engine/job.h"

namespace lucida::viewer {

struct Spread {
  std::size_t count = 0;
  double median = 0;
  double p95 = 0;
  double max = 0;
};

Spread spread_of(std::vector<double> values);

/// Measurements without end, in bounded memory.
class Tally {
 public:
  /// A quarter of an hour of frames at 60 Hz.
  static constexpr std::size_t kKept = 54000;

  void add(double value);

  std::size_t count() const { return count_; }
  double sum() const { return sum_; }
  double last() const { return newest_.empty() ? 0 : newest_.back(); }
  /// The median and p95 are of the newest kKept values; the count and the maximum are of all.
  Spread spread() const;

 private:
  std::deque<double> newest_;
  std::size_t count_ = 0;
  double sum_ = 0;
  double max_ = 0;
};

/// Times are in milliseconds on one clock.
class Responsiveness {
 public:
  /// `time` is when the input behind the edit was read.
  void edited(const Edit& edit, double time);
  /// The window was swapped. Its picture includes edits up to `picture_edit`, and its exposure and tone
  /// mapping those up to `display_edit`.
  void swapped(u64 picture_edit, u64 display_edit, int divider, double time);

  /// A frame took `ms` from the start of the one before, while input kept coming and the renderer worked.
  void drew_under_load(double ms) { loaded_frames_.add(ms); }
  Spread loaded_frame_ms() const { return loaded_frames_.spread(); }
  double loaded_frames_per_second() const;

  /// A picture was shown whose sync posed or edited the scene, in this long.
  void posed(double ms) { poses_.add(ms); }
  Spread pose_ms() const { return poses_.spread(); }

  /// Every edit counts, also one that a newer edit overtook. New scenes, demos, devices and sizes do not.
  Spread latency_ms() const { return latencies_.spread(); }
  double last_latency_ms() const { return latencies_.last(); }

  /// The rest covers only the time during which edits that restart the picture kept coming.
  double moving_seconds() const { return frame_times_.sum() / 1000; }
  Spread frame_ms() const { return frame_times_.spread(); }
  Spread divider() const { return dividers_.spread(); }
  double frames_per_second() const { return per_second(frame_times_.count()); }
  /// Frames that showed a newer edit than the frame before.
  double pictures_per_second() const { return per_second(dividers_.count()); }

 private:
  struct Waiting {
    Edit edit;
    double time;
  };

  double per_second(std::size_t count) const {
    return moving_seconds() > 0 ? static_cast<double>(count) / moving_seconds() : 0;
  }

  std::deque<Waiting> waiting_;
  Tally latencies_;
  Tally frame_times_;
  Tally dividers_;
  Tally loaded_frames_;
  Tally poses_;

  /// Frames since the last edit, which count only if another edit follows soon.
  std::vector<double> unconfirmed_frames_;
  std::vector<double> unconfirmed_dividers_;
  std::optional<double> last_edit_time_;
  double last_swap_time_ = 0;
  u64 last_picture_edit_ = 0;
};

}  // namespace lucida::viewer
