// Chooses how far to lower the resolution, so that the frames of a moving picture come in time.
#pragma once

#include <array>

#include "kernels/core/vec.h"
#include "kernels/exec/device.h"

namespace lucida::render {

inline ivec2 divided_size(ivec2 size, int divider) { return ceil_div(size, ivec2(divider)); }

/// How many paths a frame traces.
struct FrameQuality {
  /// There is one for every so many pixels each way.
  int upscale = 1;
  /// If that is every pixel: this many more a pixel on average, in the places that need them most.
  float extra_paths = 0;
};

/// A frame with a path for every `divider` pixels of the window each way. Its picture is upscaled from them,
/// and is smaller than the window only if they are very few.
struct FramePlan {
  FramePlan(const Device& device, ivec2 window, int divider, float extra_paths);

  FrameQuality quality;
  ivec2 size;
};

class FramePacer {
 public:
  static constexpr int kMaxDivider = 16;

  explicit FramePacer(double target_ms);

  double target_ms() const { return target_ms_; }
  /// For the next frame.
  int divider() const { return divider_; }
  float extra_paths() const { return extra_paths_; }
  /// A frame at divider() took this long.
  void finished(double ms);
  /// It is so late that it was given up.
  void abandoned();

 private:
  void change_to(int divider, double from_ms);

  double target_ms_;
  int divider_ = 1;
  float extra_paths_ = 0;
  /// The last three frames at this divider. The quickest counts, since allocations and training delay a few.
  std::array<double, 3> recent_ms_{};
  std::size_t frames_ = 0;
  /// The time of the next finer divider, if that is the one that has just been left; otherwise 0.
  double finer_ms_ = 0;
  /// By divider: how many times as long the next finer one takes. Part of a frame's time does not go by its
  /// paths, so this starts below the ratio of those, and is corrected when the finer one proves too slow.
  std::array<double, kMaxDivider + 1> ratios_{};
};

}  // namespace lucida::render
