#include "app/io/reading/asset.h"

#include <algorithm>

namespace lucida::io {

void warn(Asset& asset, const std::string& warning) {
  constexpr std::size_t kMost = 100;
  std::vector<std::string>& warnings = asset.model.warnings;
  if (warnings.size() > kMost || std::ranges::find(warnings, warning) != warnings.end()) return;
  warnings.push_back(warnings.size() < kMost ? warning : "further warnings are left out");
}

const char* channel_fault(const scene::Channel& channel, std::size_t width) {
  const auto finite = [](float number) { return is_finite(number); };
  const std::size_t rows =
      channel.times.size() * (channel.interpolation == scene::Channel::Interpolation::kCubicSpline ? 3 : 1);
  if (rows == 0 || channel.values.empty() || channel.values.size() % rows != 0)
    return "does not match the number of keys";
  if (width == 0) width = channel.target == scene::Channel::Target::kRotation ? 4 : 3;
  if (channel.target != scene::Channel::Target::kWeights && channel.values.size() != width * rows)
    return "does not suit its target";
  if (!std::ranges::all_of(channel.times, finite) || !std::ranges::all_of(channel.values, finite))
    return "has a key that is not finite";
  return std::ranges::is_sorted(channel.times) ? nullptr : "has keys out of order";
}

}  // namespace lucida::io
