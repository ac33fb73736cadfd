// How the lanes of a warp take their walks through the trees together.
#pragma once

#include "kernels/accel/traversal.h"

namespace lucida::kernels {

constexpr u32 kAllLanes = 0xffffffffU;

/// Tests a node in each lane that is ready for one, and then primitives, for as long as `primitive_lanes` in
/// 32 of the busy lanes wait for that.
template <class Walk, class Stack, class Filter>
__device__ __forceinline__ void step_together(const BvhView& bvh, Walk& walk, Stack& stack,
                                              const Filter& filter, const Ray* ray, int primitive_lanes) {
  if (walk.has_node() && !walk.has_primitive()) walk.test_node(bvh, stack);
  walk.resume(bvh, stack);
  int waiting = __popc(__ballot_sync(kAllLanes, walk.has_primitive()));
  const int busy = __popc(__ballot_sync(kAllLanes, walk.busy()));
  while (waiting > 0 && waiting * 32 >= primitive_lanes * busy) {
    if (walk.has_primitive()) {
      walk.test_primitive(bvh, stack, filter, ray);
      if constexpr (Walk::kObjects) walk.resume(bvh, stack);
    }
    waiting = __popc(__ballot_sync(kAllLanes, walk.has_primitive()));
  }
}

template <class T>
__device__ __forceinline__ T from_lane(const T& value, u32 lane) {
  u32 words[sizeof(T) / 4];
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (u32& word : words) word = __shfl_sync(kAllLanes, word, lane);
  T result;
  memcpy(&result, words, sizeof(T));
  return result;
}

/// The place of set bit number `n` of `bits`, counted from 0.
__device__ __forceinline__ u32 nth_set_bit(u32 bits, u32 n) {
  u32 place = 0;
#pragma unroll
  for (u32 step = 16; step > 0; step /= 2) {
    if (__popc(bits << (32 - place - step)) <= n) place += step;
  }
  return place;
}

/// Finishes the walks through the world's tree that a warp has in hand when it has no more rays to take. A
/// few rays need many times the usual steps, and the next stage would wait for them, so idle lanes take
/// branches from the busy ones' stacks. `ray` is this lane's index in `rays`, or kNone. For each ray, one
/// lane calls finish(ray), when its walk holds the result.
template <class Walk, class Stack, class Filter, class Finish>
__device__ __forceinline__ void finish_together(const BvhView& bvh, Walk& walk, Stack& stack,
                                                const Filter& filter, const Ray* rays, u32 ray,
                                                const Finish& finish) {
  constexpr int kPrimitiveLanes = 10;
  const u32 lane = threadIdx.x % 32;
  const u32 below = (1U << lane) - 1;
  for (;;) {
    const u32 busy = __ballot_sync(kAllLanes, walk.busy());
    const u32 peers = __match_any_sync(kAllLanes, ray);
    if (!walk.busy()) {
      if (ray != kNone && (peers & (busy | below)) == 0) finish(ray);
      ray = kNone;
    }
    if (busy == 0) return;

    // The nth idle lane takes the nth offer.
    const bool offers = walk.busy() && walk.has_postponed();
    const u32 offered = __ballot_sync(kAllLanes, offers);
    if (offered != 0 && busy != kAllLanes) {
      Group branch{};
      if (offers && __popc(offered & below) < __popc(~busy)) branch = walk.give(stack);
      const u32 turn = __popc(~busy & below);
      const bool takes = !walk.busy() && turn < __popc(offered);
      const u32 source = takes ? nth_set_bit(offered, turn) : lane;
      walk.copy_ray([source](const auto& part) { return from_lane(part, source); });
      ray = from_lane(ray, source);
      branch = from_lane(branch, source);
      if (takes) walk.take(branch);
    }

    const u32 known = walk.result().hit.primitive;
    step_together(bvh, walk, stack, filter, rays + ray, kPrimitiveLanes);
    // All the lanes that search for one ray keep the same result.
    for (u32 news = __ballot_sync(kAllLanes, walk.result().hit.primitive != known); news != 0;
         news &= news - 1) {
      const u32 source = __ffs(news) - 1;
      const Hit hit = from_lane(walk.result().hit, source);
      if (from_lane(ray, source) == ray) walk.offer(hit);
    }
  }
}

}  // namespace lucida::kernels
