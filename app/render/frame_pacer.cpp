#include "app/render/frame_pacer.h"

#include <algorithm>
#include <span>

namespace lucida::render {
namespace {

// The margins on both sides of the target keep jitter from flipping the resolution back and forth.
constexpr double kLate = 1.1;
constexpr double kInTime = 0.95;
/// Decays `ratios_` each frame, so a finer divider that proved too slow is tried again after some seconds.
constexpr double kMemory = 0.9995;
/// More would only delay the frames of a simple scene.
constexpr double kMostExtraPaths = 2;

double paths_ratio(int finer, int coarser) { return 1.0 * coarser * coarser / (finer * finer); }

}  // namespace

// A CPU upscales less, since its upscaled pixels cost more compared with its paths.
FramePlan::FramePlan(const Device& device, ivec2 window, int divider, float extra_paths)
    : quality{std::min(divider, device.is_cuda() ? 3 : 2), extra_paths},
      size(divided_size(window * quality.upscale, divider)) {}

FramePacer::FramePacer(double target_ms) : target_ms_(target_ms) {
  for (int divider = 2; divider <= kMaxDivider; ++divider)
    ratios_[divider] = std::pow(paths_ratio(divider - 1, divider), 0.25);
}

void FramePacer::finished(double ms) {
  recent_ms_[frames_++ % recent_ms_.size()] = ms;
  const double quickest = std::ranges::min(std::span(recent_ms_).first(std::min(frames_, recent_ms_.size())));
  const bool sure = frames_ >= recent_ms_.size();
  if (sure && finer_ms_ > 0)
    ratios_[divider_] = std::min(finer_ms_ / quickest, paths_ratio(divider_ - 1, divider_));
  if (sure) finer_ms_ = 0;

  if (divider_ == 1 && sure) {
    // A path a pixel takes less than the whole frame over its paths, so this step never overshoots.
    const double step = (kInTime * target_ms_ / quickest - 1) * (1 + extra_paths_) / recent_ms_.size();
    const bool spare = extra_paths_ > 0;
    extra_paths_ = static_cast<float>(std::clamp(extra_paths_ + step, 0.0, kMostExtraPaths));
    if (spare) return;
  }

  int best = divider_;
  if (quickest > (sure ? kLate : 3) * target_ms_) {
    while (best < kMaxDivider && quickest / paths_ratio(divider_, best) > kInTime * target_ms_) ++best;
  } else if (sure || quickest < target_ms_ / 4) {
    while (best > 1 && quickest * paths_ratio(best - 1, divider_) < kInTime * target_ms_) --best;
    if (best > 1 && best == divider_ && quickest * ratios_[best] < kInTime * target_ms_) --best;
    ratios_[divider_] = std::pow(ratios_[divider_], kMemory);
  }
  if (best != divider_) change_to(best, best == divider_ + 1 ? quickest : 0);
}

// How late the frame would have been is unknown, so overshoot, and let the next frames correct it.
void FramePacer::abandoned() { change_to(std::min(3 * divider_, kMaxDivider), 0); }

void FramePacer::change_to(int divider, double from_ms) {
  divider_ = divider;
  finer_ms_ = from_ms;
  frames_ = 0;
  extra_paths_ = 0;
}

}  // namespace lucida::render
