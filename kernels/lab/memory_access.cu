#include "kernels/exec/parallel.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/memory.h"

namespace lucida::lab {
namespace {

// Memory arrives in 32-byte sectors. A warp needs 4 of them if its reads are in a row and aligned, 5 if they
// are offset, and 32 from a stride of 8 floats on.
struct GatherOne {
  Gather g;
  LUCIDA_HD void operator()(std::size_t i) const { g.out[i] = g.in[g.offset + i * g.stride]; }
};

// A block of 32 x 8 threads moves one square tile of the matrix.
constexpr unsigned kBlockRows = 8;

struct Corner {
  std::size_t x, y;
};

/// Tiles are numbered along one axis of the grid, because the other two end at 65,535.
__device__ Corner tile_corner(const Transpose& t, unsigned tile) {
  const auto down = static_cast<unsigned>(ceil_div<std::size_t>(t.height, tile));
  return {std::size_t{blockIdx.x / down} * tile, std::size_t{blockIdx.x % down} * tile};
}

__global__ void transpose_naive(Transpose t) {
  const Corner corner = tile_corner(t, kWarp);
  for (unsigned row = threadIdx.y; row < kWarp; row += kBlockRows) {
    const std::size_t x = corner.x + threadIdx.x;
    const std::size_t y = corner.y + row;
    if (x < t.width && y < t.height) t.out[x * t.height + y] = t.in[y * t.width + x];  // a sector a lane
  }
}

/// Calls visit(column, row) for this thread's cells of a tile, a warp to a row.
template <unsigned kTile, class Visit>
__device__ void for_my_cells(Visit visit) {
#pragma unroll
  for (unsigned row = 0; row < kTile; row += kBlockRows) {
#pragma unroll
    for (unsigned column = 0; column < kTile; column += kWarp) visit(column + threadIdx.x, row + threadIdx.y);
  }
}

/// Rows go in and rows come out; the turn is made in shared memory. With no padding, a column of the tile
/// lies in one of the 32 banks, and reading it takes 32 turns.
template <unsigned kTile, unsigned kPadding>
__global__ void transpose_tiled(Transpose t) {
  __shared__ float tile[kTile][kTile + kPadding];
  const Corner corner = tile_corner(t, kTile);
  const auto width = static_cast<unsigned>(min(t.width - corner.x, std::size_t{kTile}));
  const auto height = static_cast<unsigned>(min(t.height - corner.y, std::size_t{kTile}));
  const float* in = t.in + corner.y * t.width + corner.x;
  float* out = t.out + corner.x * t.height + corner.y;
  for_my_cells<kTile>([&](unsigned x, unsigned y) {
    tile[y][x] = x < width && y < height ? __ldg(in + y * t.width + x) : 0;
  });
  __syncthreads();
  for_my_cells<kTile>([&](unsigned y, unsigned x) {
    if (x < width && y < height) out[x * t.height + y] = tile[y][x];
  });
}

template <void (*kKernel)(Transpose), std::size_t kTile>
Launched in_tiles(const Device& device, const Transpose& t) {
  const std::size_t tiles = ceil_div(t.width, kTile) * ceil_div(t.height, kTile);
  return launch_kernel(device, kKernel, {tiles, {kWarp, kBlockRows}}, t);
}

Launched transpose_on_cpu(const Device&, const Transpose& t) {
  constexpr std::size_t kCacheLine = 16;
  parallel_for(ceil_div(t.height, kCacheLine), [t](std::size_t band) {
    const std::size_t end = std::min(t.height, (band + 1) * kCacheLine);
    for (std::size_t x = 0; x < t.width; ++x) {
      for (std::size_t y = band * kCacheLine; y < end; ++y) t.out[x * t.height + y] = t.in[y * t.width + x];
    }
  });
  return {};
}

}  // namespace

Launched gather(const Device& device, const Gather& g) {
  return launch_each(device, g.out.size, GatherOne{g});
}

Variants<Transpose> transpose_variants() {
  static constexpr Variant<Transpose> kVariants[] = {
      {"transpose cpu", RunsOn::kCpu, transpose_on_cpu, "bands of one cache line, on all cores"},
      {"transpose naive", RunsOn::kCuda, in_tiles<transpose_naive, 32>, "reads rows, writes columns"},
      {"transpose 32x32", RunsOn::kCuda, in_tiles<transpose_tiled<32, 0>, 32>,
       "a shared tile; banks conflict"},
      {"transpose 32x33", RunsOn::kCuda, in_tiles<transpose_tiled<32, 1>, 32>, "padding spreads the banks"},
      {"transpose 64x65", RunsOn::kCuda, in_tiles<transpose_tiled<64, 1>, 64>, "more loads in flight"},
  };
  return kVariants;
}

}  // namespace lucida::lab
