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

/// Takes a walk that has been started to its end.
template <class Walk, class Filter>
LUCIDA_HD void finish_alone(const BvhView& bvh, Walk& walk, const Ray& ray, const Filter& filter,
                            LoneStack& stack, LoneWalk& done) {
  for (; walk.busy(); walk.resume(bvh, stack)) {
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
}

template <class Filter>
LUCIDA_HD LoneWalk walk_alone(const BvhView& bvh, const Ray& ray, const Filter& filter) {
  LoneWalk done{};
  LoneStack stack;
  Traversal<Tree::kWorld, false> world{};
  world.start(bvh, ray);
  finish_alone(bvh, world, ray, filter, stack, done);
  if (world.reaches_tlas(bvh)) {
    Traversal<Tree::kTlas, false> objects{};
    objects.start(bvh, ray, done.found.hit);
    finish_alone(bvh, objects, ray, filter, stack, done);
  }
  done.found = bvh.named(done.found);
  return done;
}

}  // namespace lucida::kernels
