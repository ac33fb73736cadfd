#include "kernels/accel/lone_walk.h"
#include "kernels/accel/warp_walk.cuh"
#include "kernels/exec/check.h"
#include "kernels/geometry/face_filter.h"
#include "kernels/integrator/gpu_stages.h"
#include "kernels/integrator/tail_stage.h"

namespace lucida::kernels {
namespace {

/// One warp, so that a long path holds no other warp's registers.
constexpr u32 kTailBlock = 32;
constexpr u32 kTailBlocksPerProcessor = 16;

/// The Search of finish_path(), for a block of one warp.
struct WarpSearch {
  const BvhView& bvh;
  const SceneView& scene;
  /// One for all its walks: the driver sets aside the largest kernel's stack for every thread that fits the
  /// GPU.
  LoneStack& stack;

  static __device__ bool any(bool condition) { return __any_sync(kAllLanes, condition) != 0; }

  template <bool kAnyHit>
  __device__ __forceinline__ InstanceHit find(bool wanted, const Ray& ray, u32 flags) const {
    __shared__ Ray rays[kTailBlock];
    __shared__ Hit hits[kTailBlock];
    __shared__ bool deferred[kTailBlock];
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
    if (!wanted) return {};
    LoneWalk done{{hits[lane], kNone}};
    if (deferred[lane]) {
      Traversal<Tree::kTlas, kAnyHit> objects{};
      objects.start(bvh, ray, done.found.hit);
      finish_alone(bvh, objects, ray, filter, stack, done);
    }
    return done.found;
  }
};

__global__ void __launch_bounds__(kTailBlock, kTailBlocksPerProcessor)
    run_tail(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
             const __grid_constant__ BvhView bvh, int bounce) {
  LoneStack stack;
  WarpSearch search{bvh, view.scene, stack};
  const u32 count = wave.lengths[bounce].paths.count;
  for (u32 first = blockIdx.x * kTailBlock; first < count; first += gridDim.x * kTailBlock) {
    const u32 entry = first + threadIdx.x;
    finish_path(view, wave, bounce, entry, entry < count, search);
  }
}

}  // namespace

void launch_tail(const Device& device, const RenderView& view, const Wave& wave, int bounce,
                 const BvhView& bvh) {
  run_tail<<<kTailBlocksPerProcessor * device.processors(), kTailBlock, 0, device.stream()>>>(view, wave, bvh,
                                                                                              bounce);
  check_launch("run_tail");
}

}  // namespace lucida::kernels
