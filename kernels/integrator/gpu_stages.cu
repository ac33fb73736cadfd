#include <algorithm>
#include <bit>

#include "kernels/accel/warp_walk.cuh"
#include "kernels/exec/check.h"
#include "kernels/integrator/gpu_stages.h"
#include "kernels/integrator/shading_kernel.cuh"

namespace lucida::kernels {
namespace {

constexpr u32 kStageBlock = 128;
constexpr u32 kMostLanesPerPixel = 8;

__global__ void generate(const __grid_constant__ RenderView view, const __grid_constant__ Wave wave,
                         u32 paths) {
  const u32 path = blockIdx.x * kStageBlock + threadIdx.x;
  if (path < paths) GenerateStage{}(view, wave, path);
}

/// A pixel's samples are neighbours in memory, so neighbouring lanes read them. `lanes` is a power of two.
__global__ void add_to_film(const __grid_constant__ Wave wave, u32 pixels, u32 lanes, FilmStage stage) {
  const u32 n = (blockIdx.x * kStageBlock + threadIdx.x) / lanes;
  const u32 part = threadIdx.x % lanes;
  PixelSum sum = n < pixels ? FilmStage::sum_samples(wave, n, part, lanes) : PixelSum();
  for (u32 step = 1; step < lanes; step *= 2) sum.add(from_lane(sum, threadIdx.x ^ step));
  if (n < pixels && part == 0) stage.merge(wave, n, sum);
}

}  // namespace

void launch_stage(const Device& device, const RenderView& view, const Wave& wave, u32 count,
                  const GenerateStage& /*stage*/) {
  generate<<<ceil_div(count, kStageBlock), kStageBlock, 0, device.stream()>>>(view, wave, count);
  check_launch("generate");
}

void launch_stage(const Device& device, const RenderView& /*view*/, const Wave& wave, u32 count,
                  const FilmStage& stage) {
  const u32 lanes = std::clamp(std::bit_floor(wave.batch.samples / 4), 1U, kMostLanesPerPixel);
  add_to_film<<<ceil_div(count * lanes, kStageBlock), kStageBlock, 0, device.stream()>>>(wave, count, lanes,
                                                                                         stage);
  check_launch("add_to_film");
}

template void launch_shading<false>(const Device&, const RenderView&, const Wave&, int, const ShadingGrid&,
                                    const ShadingGrid&);

}  // namespace lucida::kernels
