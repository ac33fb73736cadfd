// From a hit back to the id that its object was given.
#pragma once

#include "kernels/core/ray.h"
#include "kernels/core/view.h"

namespace lucida::kernels {

struct BakedObject {
  u32 first_face;
  u32 id;
};

struct ObjectIds {
  const u32* instances;
  const u32* spheres;
  /// In the order of their faces.
  View<const BakedObject> baked;

  /// kNone for a miss.
  LUCIDA_HD u32 of(const InstanceHit& found) const {
    const u32 primitive = found.hit.primitive;
    if (primitive == kNone) return kNone;
    if ((primitive & kSphereBit) != 0) return spheres[primitive ^ kSphereBit];
    if (found.instance != kNone) return instances[found.instance];
    std::size_t low = 0;
    for (std::size_t high = baked.size; high - low > 1;) {
      const std::size_t middle = (low + high) / 2;
      (baked[middle].first_face <= primitive ? low : high) = middle;
    }
    return baked[low].id;
  }
};

}  // namespace lucida::kernels
