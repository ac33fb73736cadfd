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
  Group groups[Traversal<Tree::kTlas, false>::kStackSize];

  LUCIDA_HD void put(int level, Group group) { groups[level] = group; }
  LUCIDA_HD Group get(int level) const { return groups[level]; }
};

template <bool kAnyHit, class Filter>
LUCIDA_HD LoneWalk walk_alone(const BvhView& bvh, const Ray& ray, const Filter& filter, LoneStack& stack) {
  LoneWalk done{};
  const auto run = [&](auto& walk) {
    for (; walk.has_node() || walk.has_primitive(); walk.resume(bvh, stack)) {
      if (!walk.has_primitive()) {
        walk.test_node(bvh, stack);
        ++done.node_tests;
      }
      if (walk.has_primitive()) {
        walk.test_primitive(bvh, stack, filter, &ray);
        ++done.primitive_tests;
      }
    }
    done.found = walk.result();
  };
  Traversal<Tree::kWorld, kAnyHit> world{};
  world.start(bvh, ray);
  run(world);
  if (!world.reaches_tlas(bvh)) return done;
  Traversal<Tree::kTlas, kAnyHit> objects{};
  objects.start(bvh, ray, done.found.hit);
  run(objects);
  return done;
}

template <class Filter>
LUCIDA_HD LoneWalk walk_alone(const BvhView& bvh, const Ray& ray, const Filter& filter) {
  LoneStack stack;
  return walk_alone<false>(bvh, ray, filter, stack);
}

}  // namespace lucida::kernels
