// One ray's whole walk through the wide trees, with no warp to keep step with, and the work that it took.
#pragma once

#include "kernels/accel/traversal.h"

namespace lucida::kernels {

struct LoneWalk {
  InstanceHit found;
  u32 node_tests;
  u32 primitive_tests;
};

struct LoneStack {
  Group groups[Traversal<true, false>::kStackSize];

  LUCIDA_HD void put(int level, Group group) { groups[level] = group; }
  LUCIDA_HD Group get(int level) const { return groups[level]; }
};

template <class Filter>
LUCIDA_HD LoneWalk walk_alone(const BvhView& bvh, const Ray& ray, const Filter& filter) {
  LoneWalk done{};
  LoneStack stack;
  Traversal<true, false> walk{};
  for (walk.start(bvh, ray); walk.has_node() || walk.has_primitive(); walk.resume(bvh, stack)) {
    if (walk.has_primitive()) {
      walk.test_primitive(bvh, stack, filter);
      ++done.primitive_tests;
    } else {
      walk.test_node(bvh, stack);
      ++done.node_tests;
    }
  }
  done.found = walk.result();
  return done;
}

}  // namespace lucida::kernels
