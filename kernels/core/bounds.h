// Axis-aligned boxes.
#pragma once

#include "kernels/core/vec.h"

namespace lucida {

struct Bounds {
  vec3 lo{kInfinity};
  vec3 hi{-kInfinity};

  LUCIDA_HD bool empty() const { return !(lo.x <= hi.x && lo.y <= hi.y && lo.z <= hi.z); }
  LUCIDA_HD vec3 centre() const { return 0.5F * lo + 0.5F * hi; }
  LUCIDA_HD vec3 extent() const { return hi - lo; }
  LUCIDA_HD float radius() const { return 0.5F * length(extent()); }
  LUCIDA_HD bool contains(vec3 p) const { return max_component(glm::max(lo - p, p - hi)) <= 0; }

  LUCIDA_HD void grow(vec3 p) {
    lo = glm::min(lo, p);
    hi = glm::max(hi, p);
  }
  LUCIDA_HD void grow(const Bounds& other) {
    lo = glm::min(lo, other.lo);
    hi = glm::max(hi, other.hi);
  }
};

}  // namespace lucida
