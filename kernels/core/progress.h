// How far slow work has come, and a way to stop it.
#pragma once

#include <atomic>

#include "kernels/core/error.h"

namespace lucida {

class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// Shared between the thread that works and one that watches.
class Progress {
 public:
  Progress() = default;
  /// For one step of `whole`: it has a share of its own, and is cancelled along with the whole.
  explicit Progress(const Progress* whole) : whole_(whole) {}

  /// `share` runs from 0 to 1. Throws Cancelled once cancel() has been called.
  void report(float share) {
    check_cancelled();
    share_ = share;
  }
  float share() const { return share_; }

  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_ || (whole_ != nullptr && whole_->cancelled()); }
  void check_cancelled() const {
    if (cancelled()) throw Cancelled();
  }

 private:
  const Progress* whole_ = nullptr;
  std::atomic<float> share_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace lucida
