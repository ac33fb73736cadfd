#include "app/session/responsiveness.h"

#include <algorithm>
#include <numeric>

namespace lucida {
namespace {

/// Edits further apart than this are separate movements.
constexpr double kMovementGapMs = 250;

}  // namespace

Spread spread_of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::size_t count = values.size();
  return {count, values[count / 2], values[count * 95 / 100], values.back()};
}

double Responsiveness::loaded_frames_per_second() const {
  const double ms = std::accumulate(loaded_frames_.begin(), loaded_frames_.end(), 0.0);
  return ms > 0 ? 1000 * static_cast<double>(loaded_frames_.size()) / ms : 0;
}

void Responsiveness::edited(const Edit& edit, double time) {
  if (edit.invalidates == Invalidates::kNothing) return;
  if (edit.invalidates == Invalidates::kScene) {
    waiting_.clear();
    last_edit_time_.reset();
    return;
  }
  waiting_.push_back({edit, time});
  if (edit.invalidates == Invalidates::kDisplay) return;
  if (last_edit_time_ && time - *last_edit_time_ < kMovementGapMs) {
    moving_ms_ = std::accumulate(unconfirmed_frames_.begin(), unconfirmed_frames_.end(), moving_ms_);
    frame_times_.insert(frame_times_.end(), unconfirmed_frames_.begin(), unconfirmed_frames_.end());
    dividers_.insert(dividers_.end(), unconfirmed_dividers_.begin(), unconfirmed_dividers_.end());
  } else {
    // The window may have slept until now.
    last_swap_time_ = time;
  }
  unconfirmed_frames_.clear();
  unconfirmed_dividers_.clear();
  last_edit_time_ = time;
}

void Responsiveness::swapped(u64 picture_edit, u64 display_edit, int divider, double time) {
  std::erase_if(waiting_, [&](const Waiting& waiting) {
    const bool shown = waiting.edit.number <=
                       (waiting.edit.invalidates == Invalidates::kDisplay ? display_edit : picture_edit);
    if (shown) latencies_.push_back(time - waiting.time);
    return shown;
  });
  if (last_edit_time_ && time - *last_edit_time_ < kMovementGapMs) {
    unconfirmed_frames_.push_back(time - last_swap_time_);
    if (picture_edit > last_picture_edit_) unconfirmed_dividers_.push_back(divider);
  }
  last_swap_time_ = time;
  last_picture_edit_ = picture_edit;
}

}  // namespace lucida
