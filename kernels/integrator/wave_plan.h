// Cuts a batch into waves that run side by side, each in its own lane with its own share of the memory.
#pragma once

#include <algorithm>

#include "kernels/film/film.h"

namespace lucida::kernels {

/// A wave has all of the batch's samples for a run of its pixels, so the cuts do not change the film's sums.
class WavePlan {
 public:
  /// Each lane has `room` for that many paths, which is at least a pixel's.
  WavePlan(const Batch& batch, u32 lanes, u32 room)
      : rest_(batch), lanes_(lanes), pixels_(std::min(room / batch.samples, ceil_div(batch.pixels, lanes))) {
    staggered_ = batch.pixels > 2 * lanes * pixels_ ? lanes - 1 : 0;
    if (staggered_ == 0) pixels_ = ceil_div(batch.pixels, lanes * ceil_div(batch.pixels, lanes * pixels_));
  }

  bool done() const { return rest_.pixels == 0; }
  /// The waves that are left would not keep the other lanes busy.
  bool ending() const { return rest_.pixels <= (lanes_ - 1) * pixels_; }

  Batch next() {
    Batch wave = rest_;
    // In a long batch the first waves are shorter, so that the lanes do not all reach their tails at once.
    wave.pixels = std::min(ceil_div(pixels_ * (lanes_ - staggered_), lanes_), rest_.pixels);
    staggered_ -= staggered_ > 0 ? 1 : 0;
    rest_.first_pixel += wave.pixels;
    rest_.pixels -= wave.pixels;
    return wave;
  }

 private:
  Batch rest_;
  u32 lanes_;
  /// Of a whole wave.
  u32 pixels_;
  u32 staggered_;
};

}  // namespace lucida::kernels
