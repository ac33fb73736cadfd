// The kernel that takes a wave's last few paths to their ends.
#pragma once

#include "kernels/exec/check.h"
#include "kernels/integrator/gpu_stages.h"
#include "kernels/integrator/tail_stage.h"
#include "kernels/integrator/warp_search.cuh"

namespace lucida::kernels {

/// One warp, so that a long path holds no other warp's registers.
constexpr u32 kTailBlock = WarpSearch::kWarp;
constexpr u32 kTailBlocksPerProcessor = 16;

template <bool kPhotons>
__global__ void __launch_bounds__(kTailBlock, kTailBlocksPerProcessor)
    run_tail(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
             const __grid_constant__ BvhView bvh, int bounce) {
  LoneStack stack;
  WarpSearch search{bvh, view.scene, stack};
  const u32 count = wave.lengths[bounce].paths.count;
  for (u32 first = blockIdx.x * kTailBlock; first < count; first += gridDim.x * kTailBlock) {
    const u32 entry = first + threadIdx.x;
    finish_path<kPhotons>(view, wave, bounce, entry, entry < count, search);
  }
}

template <bool kPhotons>
void launch_tail(const Device& device, const RenderView& view, const Wave& wave, int bounce,
                 const BvhView& bvh) {
  run_tail<kPhotons><<<kTailBlocksPerProcessor * device.processors(), kTailBlock, 0, device.stream()>>>(
      view, wave, bvh, bounce);
  check_launch("run_tail");
}

}  // namespace lucida::kernels
