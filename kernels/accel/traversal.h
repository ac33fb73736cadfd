// One ray's walk through the wide tree, in steps that a warp can schedule.
#pragma once

#include <type_traits>

#include "kernels/accel/intersect.h"

namespace lucida::kernels {

/// The children or primitives of one node that are still to be tested. For children, byte 0 of `bits` has the
/// pending slots and byte 1 all inner ones; for primitives, the low half is pending and the high half all.
struct alignas(8) Group {
  u32 first;
  u32 bits;
};

/// A filter for scenes in which every face stops every ray.
struct NoFilter {};

/// A ray searches the world's tree, and then the TLAS if it comes near that.
enum class Tree { kWorld, kTlas };

/// One that is value-initialised is idle. kAnyHit stops at the first hit. A Stack has put(level, group) and
/// get(level) for kStackSize levels.
template <Tree kTree, bool kAnyHit>
class Traversal {
 public:
  static constexpr bool kObjects = kTree == Tree::kTlas;
  /// A group a tree level, and for an instance the two that it interrupts.
  static constexpr int kStackSize = kObjects ? 2 * kMaxTreeDepth + 2 : kMaxTreeDepth;

  LUCIDA_HD void start(const BvhView& bvh, const Ray& ray) { start(bvh, ray, {ray.t_max, 0, 0, kNone}); }

  /// `closest` is what the ray has found so far.
  LUCIDA_HD void start(const BvhView& bvh, const Ray& ray, const Hit& closest) {
    aim(ray.origin, ray.direction);
    result_ = {closest, kNone};
    inverse_t_ = closest.primitive == kNone ? 1.0F / fminf(closest.t, 1e18F) : kTieReach / closest.t;
    stop();
    children_ = root(0);
    if constexpr (kObjects) {
      ray_ = ray;
      search(bvh.tlas);
    }
  }

  LUCIDA_HD void stop() {
    children_.bits = primitives_.bits = 0;
    level_ = 0;
    instance_ = kNone;
  }

  /// Once it has searched the world: whether the TLAS could change the result.
  LUCIDA_HD bool reaches_tlas(const BvhView& bvh) const {
    if (bvh.tlas.nodes == nullptr || (kAnyHit && result_.hit.primitive != kNone)) return false;
    return box_ray_.meets(load(bvh.tlas.nodes), inverse_t_);
  }

  LUCIDA_HD bool has_node() const { return (children_.bits & 0xffU) != 0; }
  LUCIDA_HD bool has_primitive() const { return (primitives_.bits & 0xffffU) != 0; }
  LUCIDA_HD bool busy() const { return has_node() || has_primitive(); }
  /// Once both trees are searched, it goes through BvhView::named().
  LUCIDA_HD const InstanceHit& result() const { return result_; }

  /// Needs has_node() and not has_primitive().
  template <class Stack>
  LUCIDA_HD void test_node(const BvhView& bvh, Stack& stack) {
    const u32 slot = box_ray_.nearest(children_.bits);
    const WideNode* nodes = kObjects ? nodes_ : bvh.world.nodes;
    const WideNode node = load(&nodes[children_.first + count_bits((children_.bits >> 8) & (slot - 1))]);
    children_.bits ^= slot;
    if (has_node()) stack.put(level_++, children_);
    const u32 hits = box_ray_.intersect(node, inverse_t_);
    children_ = {node.first_child, (node.slots & 0xff00U) | (hits & (node.slots >> 8))};
    primitives_ = {node.first_primitive, (node.slots & 0xffff0000U) | ((hits * 0x101U) & (node.slots >> 16))};
  }

  /// Needs has_primitive(). A Filter has `flags`, the kFaceFlags for which its accept() is called. Only that
  /// reads `ray`.
  template <class Stack, class Filter>
  LUCIDA_HD void test_primitive(const BvhView& bvh, Stack& stack, const Filter& filter, const Ray* ray) {
    const u32 below = (primitives_.bits - 1) & ~primitives_.bits;
    const u32 index = primitives_.first + count_bits((primitives_.bits >> 16) & below);
    primitives_.bits &= primitives_.bits - 1;
    const TriangleRay::Corners corners =
        triangle_ray_.fetch((kObjects ? leaves_ : bvh.world.primitives)[index]);
    const u32 id = corners.x.id;
    Hit hit{0, 0, 0, id % kMaxFaces};
    if constexpr (kObjects) {
      if ((id & kSphereKind) == kInstanceKind) return enter(bvh, hit.primitive, stack);
      if ((id & kSphereKind) == kSphereKind) {
        hit.t = intersect_sphere(load(&bvh.spheres[hit.primitive]), ray_);
        hit.primitive |= kSphereBit;
        if (closer(hit)) record(hit);
        return;
      }
    }
    if (!triangle_ray_.intersect(corners, hit) || !closer(hit)) return;
    if constexpr (!std::is_same_v<Filter, NoFilter>) {
      if ((id & filter.flags) != 0) {
        const bool stops =
            filter.accept(*ray, kObjects ? InstanceHit{hit, instance_} : bvh.named({hit, kNone}));
        // Preparing the ray again lends its registers to the filter, so other rays pay nothing for that.
        if constexpr (!kObjects) aim(ray->origin, ray->direction);
        if (!stops) return;
      }
    }
    record(hit);
  }

  /// Takes up postponed work if the current node has none left. After it, a ray with neither a node nor a
  /// primitive is finished.
  template <class Stack>
  LUCIDA_HD void resume(const BvhView& bvh, Stack& stack) {
    if (has_node()) return;
    if constexpr (kObjects) {
      if (instance_ != kNone && level_ == instance_level_) {
        if (has_primitive()) return;
        instance_ = kNone;
        aim(ray_.origin, ray_.direction);
        search(bvh.tlas);
        primitives_ = stack.get(--level_);
        children_ = stack.get(--level_);
        if (has_node()) return;
      }
    }
    if (level_ > 0) children_ = stack.get(--level_);
  }

  // Several walks can share one ray's search of the world's tree.

  LUCIDA_HD bool has_postponed() const { return level_ > 0; }

  /// Leaves the group that it postponed last to another walk.
  template <class Stack>
  LUCIDA_HD Group give(Stack& stack) {
    return stack.get(--level_);
  }

  /// Replaces each part of its ray and its result with other(part).
  template <class Other>
  LUCIDA_HD void copy_ray(const Other& other) {
    box_ray_ = other(box_ray_);
    triangle_ray_ = other(triangle_ray_);
    result_.hit = other(result_.hit);
    inverse_t_ = other(inverse_t_);
  }

  /// After copying the ray of the walk that gave it.
  LUCIDA_HD void take(Group group) {
    stop();
    children_ = group;
    result_.instance = kNone;
  }

  /// A hit that another of them has found.
  LUCIDA_HD void offer(const Hit& hit) {
    if (closer(hit)) record(hit);
  }

 private:
  /// Boxes a little beyond a hit are still searched, since rounding may put a tie there.
  static constexpr float kTieReach = 1 - 1e-5F;

  static LUCIDA_HD Group root(u32 node) { return {node, 1}; }

  LUCIDA_HD void aim(vec3 origin, vec3 direction) {
    box_ray_.set(origin, direction);
    triangle_ray_.set(origin, direction);
  }

  LUCIDA_HD void search(const TreeView& tree) {
    nodes_ = tree.nodes;
    leaves_ = tree.primitives;
  }

  /// Of hits at one distance the highest number wins, so that every tree gives the same answer. None wins
  /// against kNone, which keeps t_max out of the ray.
  LUCIDA_HD bool closer(const Hit& hit) const {
    if constexpr (kAnyHit) return hit.t < result_.hit.t;
    const auto rank = [](const Hit& h) { return u64{float_bits(h.t)} << 32 | ~h.primitive; };
    if (kObjects && rank(hit) == rank(result_.hit)) return instance_ > result_.instance;
    return rank(hit) < rank(result_.hit);
  }

  LUCIDA_HD void record(const Hit& hit) {
    result_ = {hit, kObjects ? instance_ : kNone};
    if constexpr (kAnyHit) {
      stop();
    } else {
      inverse_t_ = kTieReach / hit.t;
    }
  }

  template <class Stack>
  LUCIDA_HD void enter(const BvhView& bvh, u32 index, Stack& stack) {
    stack.put(level_++, children_);
    stack.put(level_++, primitives_);
    instance_ = index;
    instance_level_ = level_;
    const Instance& instance = bvh.instances[index];
    const Affine to_object = load(&instance.to_object);
    aim(to_object.point(ray_.origin), to_object.vector(ray_.direction));
    // One that is switched off is entered with nothing to test. Returning early slows all the others by 3%.
    const bool enabled = instance.enabled();
    const TreeView blas = bvh.blases[enabled ? instance.blas : 0];
    search(blas);
    children_ = {blas.root, enabled ? 1U : 0U};
    primitives_.bits = 0;
  }

  BoxRay box_ray_;
  TriangleRay triangle_ray_;
  InstanceHit result_;
  float inverse_t_;
  Group children_;
  Group primitives_;
  int level_;

  Ray ray_;
  const WideNode* nodes_;
  const LeafPrimitive* leaves_;
  u32 instance_ = kNone;
  int instance_level_;
};

}  // namespace lucida::kernels
