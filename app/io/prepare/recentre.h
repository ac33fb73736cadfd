// Rounds a file's positions to floats about a point among them, so that a survey keeps its detail.
#pragma once

#include <functional>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida::io {

/// A file's point, by its number.
using PointAt = std::function<glm::dvec3(std::size_t)>;

/// Where most of some points are. A stray one, such as a scanner's 0, 0, 0, counts for nothing.
struct Extent {
  glm::dvec3 centre{0};
  double radius = 0;
};

/// It looks at about a thousand of the points, and skips those that are not finite.
Extent typical_extent(std::size_t count, const PointAt& point);

struct Recentred {
  /// The file's positions, less the offset.
  std::vector<vec3> positions;
  /// For Asset::Primitive::offset. It is zero unless the points lie far from the origin for their size.
  glm::dvec3 offset{0};
};

Recentred recentred(std::size_t count, const PointAt& point);

}  // namespace lucida::io
