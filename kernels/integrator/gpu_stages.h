// The wavefront stages as GPU kernels. Each is queued on the device's stream.
#pragma once

#include "kernels/accel/layout.h"
#include "kernels/integrator/wavefront_stages.h"

namespace lucida::kernels {

// Each runs the stage for each index below `count`.
void launch_stage(const Device& device, const RenderView& view, const Wave& wave, u32 count,
                  const GenerateStage& stage);
void launch_stage(const Device& device, const RenderView& view, const Wave& wave, u32 count,
                  const FilmStage& stage);

constexpr u32 kMostShadingThreads = 512;
constexpr u32 kMostShadingChunk = 2048;

/// Any grid shades the whole queue.
struct ShadingGrid {
  u32 blocks;
  /// A multiple of 32.
  u32 threads;
  /// The entries that a block takes at a time, and sorts.
  u32 chunk;
};

/// Shades the current queue's hits, each with no more Features than it needs. The second grid is for those
/// that are deferred.
template <bool kPhotons>
void launch_shading(const Device& device, const RenderView& view, const Wave& wave, int bounce,
                    const ShadingGrid& grid, const ShadingGrid& deferred_grid);

/// Calls finish_path() for each entry of the current queue.
template <bool kPhotons>
void launch_tail(const Device& device, const RenderView& view, const Wave& wave, int bounce,
                 const BvhView& bvh);

}  // namespace lucida::kernels
