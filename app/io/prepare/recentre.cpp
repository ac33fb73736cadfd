#include "app/io/prepare/recentre.h"

#include <algorithm>

#include "app/scene/origin.h"
#include "kernels/core/hash.h"

namespace lucida::io {

Extent typical_extent(std::size_t count, const PointAt& point) {
  constexpr std::size_t kSamples = 1024;
  const std::size_t stride = count / kSamples + 1;
  std::vector<glm::dvec3> sample;
  for (std::size_t first = 0; first + stride <= count; first += stride) {
    // A fixed step could keep in time with the rows of a grid.
    const glm::dvec3 p = point(first + hash32(static_cast<u32>(first)) % stride);
    if (std::isfinite(length(p))) sample.push_back(p);
  }
  if (sample.empty()) return {};
  const auto quantile = [&sample](std::ptrdiff_t percent, const auto& measure) {
    const auto chosen = sample.begin() + (std::ssize(sample) - 1) * percent / 100;
    std::ranges::nth_element(sample, chosen, {}, measure);
    return measure(*chosen);
  };
  Extent extent;
  for (int axis = 0; axis < 3; ++axis)
    extent.centre[axis] = quantile(50, [axis](glm::dvec3 p) { return p[axis]; });
  extent.radius = quantile(90, [&extent](glm::dvec3 p) { return distance(p, extent.centre); });
  return extent;
}

Recentred recentred(std::size_t count, const PointAt& point) {
  const Extent extent = typical_extent(count, point);
  Recentred result{std::vector<vec3>(count), scene::round_offset(extent.centre, extent.radius)};
  for (std::size_t i = 0; i < count; ++i) result.positions[i] = point(i) - result.offset;
  return result;
}

}  // namespace lucida::io
