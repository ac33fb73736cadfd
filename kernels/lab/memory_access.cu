#include "kernels/exec/parallel.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/memory.h"

namespace lucida::lab {
namespace {

// Memory arrives in 32-byte sectors. A warp needs 4 of them if its reads are in a row and aligned, 5 if they
// are offset, and 32 from a stride of 8 floats on.
struct GatherOne {
  Gather g;
  LUCIDA_HD void operator()(size_t i) const { g.out[i] = g.in[g.offset + i * g.stride]; }
};

// A block of 32 x 8 threads moves one 32 x 32 tile of the matrix.
constexpr unsigned kTile = 32;
constexpr unsigned kBlockRows = 8;

/// The part of the matrix that a block moves.
struct Window {
  const float* in;
  float* out;
  unsigned width, height;
};

/// Tiles are numbered along one axis of the grid, because the other two end at 65,535.
__device__ Window my_window(const float* in, float* out, size_t width, size_t height) {
  const auto down = static_cast<unsigned>((height + kTile - 1) / kTile);
  const size_t x = size_t{blockIdx.x / down} * kTile;
  const size_t y = size_t{blockIdx.x % down} * kTile;
  return {in + y * width + x, out + x * height + y, unsigned(min(width - x, size_t{kTile})),
          unsigned(min(height - y, size_t{kTile}))};
}

__global__ void transpose_naive(const float* in, float* out, size_t width, size_t height) {
  const Window w = my_window(in, out, width, height);
  for (unsigned row = 0; row < kTile; row += kBlockRows) {
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y + row;
    if (x < w.width && y < w.height) w.out[x * height + y] = w.in[y * width + x];  // a sector a lane
  }
}

/// Rows go in and rows come out; the turn is made in shared memory. With no padding, a column of the tile
/// lies in one of the 32 banks, and reading it takes 32 turns.
template <unsigned kPadding>
__global__ void transpose_tiled(const float* in, float* out, size_t width, size_t height) {
  __shared__ float tile[kTile][kTile + kPadding];
  const Window w = my_window(in, out, width, height);
  for (unsigned row = 0; row < kTile; row += kBlockRows) {
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y + row;
    tile[y][x] = x < w.width && y < w.height ? __ldg(w.in + y * width + x) : 0;
  }
  __syncthreads();
  for (unsigned row = 0; row < kTile; row += kBlockRows) {
    const unsigned x = threadIdx.y + row;
    const unsigned y = threadIdx.x;
    if (x < w.width && y < w.height) w.out[x * height + y] = tile[y][x];
  }
}

// @block kTile, kBlockRows
// @grid ceil(width / kTile) * ceil(height / kTile)
template <auto kKernel>
Launched in_tiles(const Device& device, const Transpose& t) {
  const size_t tiles = ceil_div<size_t>(t.width, kTile) * ceil_div<size_t>(t.height, kTile);
  return launch_kernel(device, kKernel, {tiles, {kTile, kBlockRows}}, t.in, t.out, t.width, t.height);
}

Launched transpose_on_cpu(const Device&, const Transpose& t) {
  constexpr size_t kCacheLine = 16;
  parallel_for(ceil_div(t.height, kCacheLine), [t](size_t band) {
    const size_t end = std::min(t.height, (band + 1) * kCacheLine);
    for (size_t x = 0; x < t.width; ++x) {
      for (size_t y = band * kCacheLine; y < end; ++y) t.out[x * t.height + y] = t.in[y * t.width + x];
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
      {"transpose naive", RunsOn::kCuda, in_tiles<transpose_naive>, "reads rows, writes columns"},
      {"transpose 32x32", RunsOn::kCuda, in_tiles<transpose_tiled<0>>, "a shared tile; banks conflict"},
      {"transpose 32x33", RunsOn::kCuda, in_tiles<transpose_tiled<1>>, "padding spreads the banks"},
  };
  return kVariants;
}

}  // namespace lucida::lab
