// Ray searches for a kernel that also shades.
#pragma once

#include "kernels/accel/lone_walk.h"
#include "kernels/accel/warp_walk.cuh"
#include "kernels/geometry/face_filter.h"

namespace lucida::kernels {

/// For a block of one warp, all of whose lanes call it. It is the Search of finish_path().
struct WarpSearch {
  static constexpr u32 kWarp = 32;

  const BvhView& bvh;
  const SceneView& scene;
  /// One for all its walks: the driver sets aside the largest kernel's stack for every thread that fits the
  /// GPU.
  LoneStack& stack;

  static __device__ bool any(bool condition) { return __any_sync(kAllLanes, condition) != 0; }

  static __device__ Ray* shared_rays() {
    __shared__ Ray rays[kWarp];
    return rays;
  }
  static __device__ const Ray& last_ray() { return shared_rays()[threadIdx.x]; }

  template <bool kAnyHit>
  __device__ __forceinline__ InstanceHit find(bool wanted, const Ray& ray, u32 flags) const {
    Ray* const rays = shared_rays();
    __shared__ Hit hits[kWarp];
    __shared__ bool deferred[kWarp];
    const u32 lane = threadIdx.x;
    const FaceFilter filter{flags, scene};
    Traversal<Tree::kWorld, kAnyHit> world{};
    if (wanted) world.start(bvh, rays[lane] = ray);
    __syncwarp();
    finish_together(bvh, world, stack, filter, rays, wanted ? lane : kNone, [&](u32 owner) {
      hits[owner] = world.result().hit;
      deferred[owner] = world.reaches_tlas(bvh);
    });
    __syncwarp();
    LoneWalk done{};
    if (wanted) done.found = {hits[lane], kNone};
    if (wanted && deferred[lane]) {
      Traversal<Tree::kTlas, kAnyHit> objects{};
      objects.start(bvh, ray, done.found.hit);
      finish_alone(bvh, objects, rays[lane], filter, stack, done);
    }
    // After a loop with an atomic in it, as the filter has, lanes do not reconverge by themselves.
    __syncwarp();
    return kAnyHit || !wanted ? done.found : bvh.named(done.found);
  }
};

}  // namespace lucida::kernels
