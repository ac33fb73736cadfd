#include "kernels/exec/parallel.h"
#include "kernels/lab/bitmap.h"
#include "kernels/lab/grid.cuh"

namespace lucida::lab {
namespace {

using Tile = float[kBitmapTile][kBitmapTile];

LUCIDA_HD ivec2 pixel_of(const Bitmap& b, unsigned block, ivec2 thread) {
  const unsigned across = ceil_div(b.size.x, int{kBitmapTile});
  return ivec2(block % across, block / across) * int{kBitmapTile} + thread;
}

LUCIDA_HD void write_own_cell(const Bitmap& b, Tile& tile, unsigned block, ivec2 thread) {
  const vec2 phase = vec2(pixel_of(b, block, thread) % b.period) * (2 * kPi / b.period);
  tile[thread.y][thread.x] = (sinf(phase.x) + 1) * (sinf(phase.y) + 1) / 4;
}

LUCIDA_HD void show_opposite_cell(const Bitmap& b, const Tile& tile, unsigned block, ivec2 thread) {
  const float shade = tile[kBitmapTile - 1 - thread.y][kBitmapTile - 1 - thread.x];
  const ivec2 pixel = pixel_of(b, block, thread);
  if (pixel.x >= b.size.x || pixel.y >= b.size.y) return;
  // A cell that is read too early holds whatever the last kernel left, even NaN, which fmaxf drops.
  b.pixels[std::size_t(pixel.y) * b.size.x + pixel.x] = bitmap_colour(fminf(fmaxf(shade, 0), 1));
}

template <bool kBarrier>
__global__ void mirror_tiles(Bitmap b) {
  __shared__ Tile tile;
  const ivec2 thread(threadIdx.x, threadIdx.y);
  write_own_cell(b, tile, blockIdx.x, thread);
  if (kBarrier) __syncthreads();  // the opposite cell belongs to another warp
  show_opposite_cell(b, tile, blockIdx.x, thread);
}

/// With the barrier all threads write before any reads. Without it, each warp finishes before the next
/// starts.
void mirror_tile_on_cpu(const Bitmap& b, unsigned block) {
  constexpr int kThreads = kBitmapTile * kBitmapTile;
  const int together = b.barrier ? kThreads : kWarp;
  const auto place = [](int thread) { return ivec2(thread % kBitmapTile, thread / kBitmapTile); };
  Tile tile = {};
  for (int first = 0; first < kThreads; first += together) {
    for (int t = first; t < first + together; ++t) write_own_cell(b, tile, block, place(t));
    for (int t = first; t < first + together; ++t) show_opposite_cell(b, tile, block, place(t));
  }
}

}  // namespace

Launched draw_bitmap(const Device& device, const Bitmap& b) {
  const std::size_t tiles = std::size_t(ceil_div(b.size.x, kBitmapTile)) * ceil_div(b.size.y, kBitmapTile);
  if (device.is_cuda()) {
    const Grid grid{tiles, {kBitmapTile, kBitmapTile}};
    return launch_kernel(device, b.barrier ? mirror_tiles<true> : mirror_tiles<false>, grid, b);
  }
  parallel_for(tiles, [&b](std::size_t block) { mirror_tile_on_cpu(b, block); });
  return {};
}

}  // namespace lucida::lab
