#include "app/viewer/session/responsiveness.h"

#include <algorithm>

namespace lucida::viewer {
namespace {

/// Edits further apart than this are separate movements.
constexpr double kMovementGapMs = 250;
/// No edit reaches the screen while the renderer is stopped by an error.
constexpr std::size_t kMostWaiting = 4096;

}  // namespace

Spread spread_of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::size_t count = values.size();
  return {count, values[count / 2], values[count * 95 / 100], values.back()};
}

void Tally::add(double value) {
  if (newest_.size() == kKept) newest_.pop_front();
  newest_.push_back(value);
  ++count_;
  sum_ += value;
  max_ = std::max(max_, value);
}

Spread Tally::spread() const {
  const Spread recent = spread_of({newest_.begin(), newest_.end()});
  return {count_, recent.median, recent.p95, max_};
}

double Responsiveness::loaded_frames_per_second() const {
  const double ms = loaded_frames_.sum();
  return ms > 0 ? 1000 * static_cast<double>(loaded_frames_.count()) / ms : 0;
}

void Responsiveness::edited(const Edit& edit, double time) {
  if (edit.invalidates == Invalidates::kNothing) return;
  if (edit.invalidates == Invalidates::kScene) {
    waiting_.clear();
    last_edit_time_.reset();
    return;
  }
  if (waiting_.size() < kMostWaiting) waiting_.push_back({edit, time});
  if (edit.invalidates == Invalidates::kDisplay) return;
  if (last_edit_time_ && time - *last_edit_time_ < kMovementGapMs) {
    for (const double ms : unconfirmed_frames_) frame_times_.add(ms);
    for (const double divider : unconfirmed_dividers_) dividers_.add(divider);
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
    if (shown) latencies_.add(time - waiting.time);
    return shown;
  });
  if (last_edit_time_ && time - *last_edit_time_ < kMovementGapMs) {
    unconfirmed_frames_.push_back(time - last_swap_time_);
    if (picture_edit > last_picture_edit_) unconfirmed_dividers_.push_back(divider);
  }
  last_swap_time_ = time;
  last_picture_edit_ = picture_edit;
}

}  // namespace lucida::viewer
