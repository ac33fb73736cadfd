#include "kernels/exec/check.h"
#include "kernels/integrator/gpu_stages.h"
#include "kernels/integrator/tail_stage.h"

namespace lucida::kernels {
namespace {

/// One warp, so that a long path holds no other warp's registers.
constexpr u32 kTailBlock = 32;
constexpr u32 kTailBlocksPerProcessor = 16;

__global__ void __launch_bounds__(kTailBlock, kTailBlocksPerProcessor)
    run_tail(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
             const __grid_constant__ TailStage<> stage) {
  const u32 count = wave.lengths[stage.bounce].paths.count;
  for (u32 entry = blockIdx.x * kTailBlock + threadIdx.x; entry < count; entry += gridDim.x * kTailBlock)
    stage(view, wave, entry);
}

}  // namespace

void launch_tail(const Device& device, const RenderView& view, const Wave& wave, int bounce,
                 const BvhView& bvh) {
  run_tail<<<kTailBlocksPerProcessor * device.processors(), kTailBlock, 0, device.stream()>>>(view, wave,
                                                                                              {bvh, bounce});
  check_launch("run_tail");
}

}  // namespace lucida::kernels
