// Chooses how far to lower the resolution so that the first picture after an edit comes in time.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::viewer {

constexpr int kMaxDivider = 16;

inline ivec2 divided_size(ivec2 size, int divider) { return (size + (divider - 1)) / divider; }

/// The divider for the next preview, given that one sample a pixel took `sample_ms` at `divider`.
inline int next_divider(int divider, double sample_ms, double target_ms) {
  const auto predicted_ms = [&](int other) { return sample_ms * divider * divider / (other * other); };
  // The margins on both sides keep jitter from flipping the resolution back and forth.
  const bool late = sample_ms > 1.15 * target_ms;
  int best = 1;
  while (best < kMaxDivider && predicted_ms(best) > 0.95 * target_ms) ++best;
  return late ? best : glm::min(best, divider);
}

/// The next step from a preview towards full resolution.
inline int finer_divider(int divider) { return divider > 3 ? divider / 2 : 1; }

}  // namespace lucida::viewer
