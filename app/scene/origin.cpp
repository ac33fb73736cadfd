#include "app/scene/origin.h"

#include <algorithm>

namespace lucida::scene {

glm::dvec3 round_offset(glm::dvec3 centre, double radius) {
  const double reach = length(centre);
  // Within a thousand units, only a speck is worth moving.
  if (!(radius > 0 && std::isfinite(reach) && reach > radius * (reach > 1000 ? 16 : 4096)))
    return glm::dvec3(0);
  // Whole numbers, unless the thing is much smaller than 1.
  const double step = std::pow(10, std::floor(std::log10(std::max(radius, std::min(1000 * radius, 1.0)))));
  return round(centre / step) * step + 0.0;
}

}  // namespace lucida::scene
