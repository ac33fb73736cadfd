#include "kernels/exec/check.h"
#include "kernels/integrator/gpu_stages.h"
#include "kernels/integrator/shading_kernel.cuh"

namespace lucida::kernels {
namespace {

constexpr u32 kStageBlock = 128;

template <class Stage>
__global__ void run_stage(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
                          u32 count, Stage stage) {
  const u32 i = blockIdx.x * kStageBlock + threadIdx.x;
  if (i < count) stage(view, wave, i);
}

}  // namespace

template <class Stage>
void launch_stage(const Device& device, const RenderView& view, const Wave& wave, u32 count,
                  const Stage& stage) {
  run_stage<<<ceil_div(count, kStageBlock), kStageBlock, 0, device.stream()>>>(view, wave, count, stage);
  check_launch("run_stage");
}

template void launch_stage(const Device&, const RenderView&, const Wave&, u32, const GenerateStage&);
template void launch_stage(const Device&, const RenderView&, const Wave&, u32, const FilmStage&);
template void launch_shading<false>(const Device&, const RenderView&, const Wave&, int, const ShadingGrid&,
                                    const ShadingGrid&);

}  // namespace lucida::kernels
